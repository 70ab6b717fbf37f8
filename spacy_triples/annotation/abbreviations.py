"""Words whose full stop may not end a sentence."""

# Abbreviations that lead into a name or a number, and so do not end a sentence.
LEADING = frozenset((
    "Adm", "Amb", "Atty", "Brig", "Capt", "Cmdr", "Col", "Cpl", "Det", "Dr", "Fig", "Fr", "Ft",
    "Gen", "Gov", "Hon", "Insp", "Lt", "Maj", "Mr", "Mrs", "Ms", "Msgr", "Mt", "No", "Pfc", "Pres",
    "Prof", "Pvt", "Rep", "Reps", "Rev", "Sen", "Sens", "Sgt", "St", "Supt", "Vol", "v", "vs",
))  # fmt: skip
LEGAL_FORMS = frozenset(("Corp", "Inc", "Ltd"))

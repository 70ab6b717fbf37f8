"""Words whose full stop may not end a sentence."""

# Abbreviations that lead into a name or a number, and so do not end a sentence.
LEADING = frozenset((
    "Adm", "Amb", "Atty", "Brig", "Capt", "Cmdr", "Col", "Cpl", "Det", "Dr", "Fig", "Fr", "Ft",
    "Gen", "Gov", "Hon", "Insp", "Lt", "Maj", "Mr", "Mrs", "Ms", "Msgr", "Mt", "No", "Pfc", "Pres",
    "Prof", "Pvt", "Rep", "Reps", "Rev", "Sen", "Sens", "Sgt", "St", "Supt", "Vol", "v", "vs",
))  # fmt: skip
US_STATES = frozenset((
    "Ala", "Ariz", "Ark", "Calif", "Colo", "Conn", "Del", "Fla", "Ga", "Ill", "Ind", "Kan", "Ky",
    "La", "Mass", "Md", "Mich", "Minn", "Miss", "Mo", "Mont", "N.C", "N.D", "N.H", "N.J", "N.M",
    "N.Y", "Neb", "Nev", "Okla", "Ore", "Pa", "R.I", "S.C", "S.D", "Tenn", "Va", "Vt", "W.Va",
    "Wash", "Wis", "Wyo",
))  # fmt: skip
LEGAL_FORMS = frozenset(("Corp", "Inc", "Ltd"))

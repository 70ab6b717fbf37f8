"""Running a pipeline over streams of records, in one process or many."""

"""The steps of the workflow in project.yml. Run them from the project's root."""

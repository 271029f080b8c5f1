"""People check a sample of the judge's verdicts, blind to the model and the arm."""

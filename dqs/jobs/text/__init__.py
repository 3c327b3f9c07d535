"""Jobs on free text: terms and vectors."""

"""The one way to read labels. Every query takes a viewer, or says that it acts for the operator."""

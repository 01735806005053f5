"""Claims stated as one function each, on top of the constructors."""

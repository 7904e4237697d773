"""The tools. Each is a struct of its arguments, and its docstring is what a model reads."""

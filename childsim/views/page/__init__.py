"""The live page. Only what imports solara or starlette needs the view extra."""

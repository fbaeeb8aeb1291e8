"""The Mesa model, and the compiled driver that gives the same bits."""

import warnings

# Importing Mesa in a notebook warns about a progress bar that childsim never uses.
warnings.filterwarnings("ignore", "IProgress not found")

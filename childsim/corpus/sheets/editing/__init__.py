"""Changing some cells of a CSV file or a workbook, and leaving the rest as it was."""

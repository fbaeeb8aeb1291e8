"""The four islands, each tested on four paths: short or long, with or without the island.

The short path is IP both with and without it. So the interaction, which is how much more length
costs with the island than without, comes to the difference between the two long paths.
"""

from typing import NamedTuple

SHORT = "IP"
LOG_PROBABILITY = "log10 probability"  # the unit of a path's score


class Island(NamedTuple):
    name: str
    no_island: str  # the long path without it
    island: str
    example: str


# By the measure of each one's interaction. These pairs were recalled, not read from the paper.
ISLANDS = {
    "whether_island": Island(
        "Whether",
        "IP-VP-CP_that-IP-VP",
        "IP-VP-CP_whether-IP-VP",
        "What did you wonder whether she saw?",
    ),
    "adjunct_island": Island(
        "Adjunct",
        "IP-VP-CP_that-IP-VP",
        "IP-VP-CP_after-IP-VP",
        "What did you laugh after she saw?",
    ),
    "complex_np_island": Island(
        "Complex NP",
        "IP-VP-CP_that-IP-VP",
        "IP-VP-NP-CP_that-IP-VP",
        "What did you hear the news that she saw?",
    ),
    "subject_island": Island(
        "Subject",
        "IP-VP-CP_null-IP",
        "IP-VP-CP_null-IP-NP-PP",
        "What did you think a picture of fell?",
    ),
}

"""The built-in corpora. Their counts are in corpora/."""

BUILT_IN = {
    "lwf-2003": "a sample of speech to Adam and Nina (Pearl & Lidz 2009, table 1)",
    "pearl-lidz-2009": "an infant's whole input at 14-18 months (Pearl & Lidz 2009, table 2)",
    "pearl-mis-2016": "an infant's whole input, estimated from speech to Eve (Pearl & Mis 2016)",
}
RECALLED = (
    "These counts were recalled, not read from Pearl & Mis's paper. The evidence for them is "
    "that, with our rule, they reproduce its supplement's table 2."
)

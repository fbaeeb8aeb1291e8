"""Works that the built-in phenomena cite, by their authors."""

REFERENCES = {
    "Lidz, Waxman & Freedman": "Lidz, J., Waxman, S., & Freedman, J. (2003). What infants know "
    "about syntax but couldn't have learned: Experimental evidence for syntactic structure at "
    "18 months. Cognition, 89, B65–B73.",
    "Pearl & Lidz": "Pearl, L., & Lidz, J. (2009). When domain-general learning fails and when it "
    "succeeds: Identifying the contribution of domain-specificity. Language Learning and "
    "Development, 5(4), 235–265.",
    "Pearl & Mis": "Pearl, L., & Mis, B. (2016). The role of indirect positive evidence in "
    "syntactic acquisition: A look at anaphoric one. Supplementary material.",
    "Pearl & Sprouse": "Pearl, L., & Sprouse, J. (2013). Syntactic islands and learning biases. "
    "Language Acquisition, 20, 23–68.",
    "Regier & Gahl": "Regier, T., & Gahl, S. (2004). Learning the unlearnable: The role of missing "
    "evidence. Cognition, 93, 147–155.",
    "Yang 2002": "Yang, C. (2002). Knowledge and learning in natural language. Oxford University "
    "Press.",
}

"""The science: events, filters, rules and the named learners. Depends on no other part."""

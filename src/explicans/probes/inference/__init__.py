"""From premises' codes to a conclusion's: the conjecture of Zhang et al. (2022), section 6.3."""

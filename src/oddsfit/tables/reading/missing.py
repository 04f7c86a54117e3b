"""The spellings of a missing value, as `fold` leaves them."""

SPREADSHEET_ERRORS = frozenset({"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"})

# Missing in any column.
MISSING = SPREADSHEET_ERRORS | {
    *("", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan", "nat"),
    *("null", "(null)", "\\n", "?"),
}

# Among labels these can mean something: no insurance, a negative test.
MISSING_VALUE = MISSING | {"none", "missing", "-", "--", "\u2013", "\u2014", ".", ".."}

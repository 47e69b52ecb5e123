# Adds one to a binary number. Try --input 1011.
start: seek
blank: _

# state read write move next
seek    0    0     R    seek
seek    1    1     R    seek
seek    _    _     L    carry   # just past the last digit
carry   1    0     L    carry
carry   0    1     S    done
carry   _    1     S    done    # `done` has no rules, so the machine halts there

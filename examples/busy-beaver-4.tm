# The four-state busy beaver, in the notation of bbchallenge.
# On a blank tape it halts after 107 steps and leaves 13 ones.
1RB1LB_1LA0LC_1RZ1LD_1RD0RA

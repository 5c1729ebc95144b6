"""The bounds on input and work that a user can meet. A heuristic keeps its own beside its code.

Only one is a time, so results are the same on every machine.
"""

FILE_BYTES = 16 << 20
INCLUDE_DEPTH = 100
INCLUDES = 20_000
TOKENS = 3_000_000
MACRO_TOKENS = 2 * TOKENS  # that expansion may produce on the way
MACRO_NESTING = 200
NESTING = 250
GROUP_SIZE = 4096
STATED_SIZES = 64  # that ranges may mean for one kernel
LAUNCHES_PER_SIZE = 4  # that a recording keeps of one kernel
STEPS_PER_STUDY = 3_000_000  # for all of one kernel's scenarios
SIDES = 32  # of the conditionals that bear on one kernel
TEXT_FOR_SIDES = 3_000_000  # characters that are read again for them
STEPS_FOR_NOTES = 40_000  # on sides that can change neither a verdict nor a severity
WORK_FOR_NOTES = 12_000  # in steps; past it, other sizes are tried only if a result hangs on them
STEPS_PER_KERNEL = 1_500_000
STEPS_PER_RUN = 50_000  # with real numbers
STEPS_PER_SEARCH = 25_000  # for each run, and for all runs that find nothing
STEPS_PER_LONG_RUN = 150_000  # where a finding or a fix hangs on it
RUN_STEPS_PER_SCENARIO = 300_000
RUN_BYTES = 128 << 20  # of one variable or buffer, and of the record
RUN_LOCAL_ARGUMENT = 1 << 18  # the bytes of one whose size nobody stated
QUERIES_PER_KERNEL = 400
QUERIES_FOR_PROOF = 2500  # for as long as each answer has been "safe"
WITNESS_MISSES = 8  # questions that z3 gives up on; then runs are the better search
SOLVER_EFFORT = 300_000
EFFORT_PER_KERNEL = 6_000_000
PAIRS_PER_INTERVAL = 20_000
PATTERN_TESTS = 60_000
REPLAYED_ACCESSES = 12_000
PROJECT_FILES = 200_000
# For trying the fixes of one program, in tokens read and steps run: with --fix, and without.
FIX_WORK = 20_000_000
QUICK_FIX_WORK = 50_000
INSTANCES = 8  # of one template
INSTANCE_NODES = 15_000  # once a template's instances have so many, it gets no further one
INSTANCE_WORK = 100_000  # nor does it once they have taken so many steps
PARSE_SECONDS = 60  # of CPU, for a compiler that may run away

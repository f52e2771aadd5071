import numba

import syntagma.compiling  # noqa: F401  (which listens to every compilation)


def test_a_callers_function_compiles_even_with_no_module():
    names = {}
    exec("def double(x): return 2 * x", names)
    assert numba.njit(names["double"])(2) == 4

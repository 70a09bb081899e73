import os
import subprocess
import sys

PROGRAM = """
import multiprocessing
from scopbench.kernels import spectrum_kernel

with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply(spectrum_kernel, [["MKWMKW"]]).item())
"""


def test_a_kernel_can_first_be_used_in_a_forked_process():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, check=True)
    assert float(done.stdout) == 6


def test_a_limit_on_threads_holds_in_workers_and_in_blas():
    program = (
        "from scopbench.jit import *; import threadpoolctl; use_threads(1)\n"
        "found = threadpoolctl.threadpool_info()\n"
        "blas = [x['num_threads'] for x in found if x['user_api'] == 'blas']\n"
        "print(sharing_threads(2).submit(thread_count).result(), max(blas))"
    )
    two = os.environ | {"NUMBA_NUM_THREADS": "2", "OMP_NUM_THREADS": "2"}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True, env=two)
    assert done.stdout.split() == [b"1", b"1"]

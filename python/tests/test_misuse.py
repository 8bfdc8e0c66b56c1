"""Each of these could crash or hang a process, so each has one of its own."""

import pytest
from support import script

OBJECTS = """
gpu = quadpass.Gpu()
saxpy, x, y = gpu.kernel(SAXPY), gpu.zeros((4, 4)), gpu.array(ones)
calls = [
    x.read, x.reduce, gpu.finish, lambda: x.write(ones), lambda: saxpy(x, y=y, z=y, a=1), lambda: works(gpu),
    lambda: gpu.zeros(1), lambda: gpu.kernel(SAXPY), lambda: quadpass.life(ones, gpu=gpu),
]
def refusals():
    return {refusal(call) for call in calls}
"""

HEAVY = """#version 330 core
uniform sampler2D y;
out float x;
void main() { x = texelFetch(y, ivec2(0), 0).r; for (int i = 0; i < 500; i++) x = sin(x + gl_FragCoord.x); }"""

# Each would take minutes at least.
ENDLESS = {
    "steps": "quadpass.run(SAXPY, dict(y=ones, z=ones), dict(a=1), feed=dict(x='y'), steps=10**9)",
    "repeats": "quadpass.run('repeats.toml', dict(y=ones), dict(a=1))",
    "no passes": "quadpass.run('set-up.toml', dict(y=ones), dict(a=1), steps=10**9) and time.sleep(600)",
    "slow passes": f"quadpass.run({HEAVY!r}, feed=dict(x='y'), shape=(128, 128), steps=10**8)",
    "tuned life": "quadpass.life(np.eye(512), 10**15, topology='torus')",
    "classic life": "quadpass.life(np.eye(512), 10**15, topology='torus', path='classic')",
    "cpu life": "quadpass.life(np.eye(512), 10**15, topology='torus', path='cpu')",
    "classic forces": "while True: quadpass.forces(np.ones(len(places)), places, softening=1, path='classic')",
    "tuned forces": "while True: quadpass.forces(np.ones(len(places)), places, softening=1)",
    "cpu forces": "while True: quadpass.forces(np.ones(len(places)), places, softening=1, path='cpu')",
}
BEFORE_ENDLESS = """
places = np.random.default_rng(0).random((200_000, 3))
open("saxpy.frag", "w").write(SAXPY)
head, draw = "version = 1\\narrays = { y = {}, z = {} }\\n", "shader = 'saxpy.frag'\\nwrite.x = 'y'\\n"
open("repeats.toml", "w").write(f"{head}[[pass]]\\n{draw}repeat = 1000000000")
open("set-up.toml", "w").write(f"{head}[[setup]]\\n{draw}")
"""


def with_objects(text):
    return script(f"exec({OBJECTS!r})\nif True:{text}")


def test_a_closed_gpu():
    with_objects("""
        gpu.close()
        gpu.close()
        (message,) = refusals()
        assert "closed" in message and x.shape == (4, 4) and repr(gpu) and works()
        """)


def test_another_thread():
    with_objects("""
        calls.append(gpu.close)
        (message,) = on_a_thread(refusals)
        assert "thread that opened it" in message and works(gpu)
        """)


def test_garbage_that_another_thread_collects():
    script("""
        gc.disable()
        gpu, other = quadpass.Gpu(), quadpass.Gpu()
        cycle = [gpu.array(ones), gpu.kernel(SAXPY), other.array(ones), other]
        cycle.append(cycle)
        del cycle, other
        assert gpu._native.counts()[2] == 64
        on_a_thread(gc.collect)
        assert gpu._native.counts()[2] == 0 and works(gpu)
        """)


def test_an_array_that_outlives_its_thread():
    script("""
        for _ in range(5):
            array = on_a_thread(lambda: quadpass.Gpu().array(ones))
            assert "thread" in refusal(array.read) and "thread" in on_a_thread(lambda: refusal(array.read))
        """)


def test_threads_with_a_gpu_each():
    script("""
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(lambda _: works(), range(100)))
        """)


@pytest.mark.parametrize("ending", ["os._exit(7)", "sys.exit(7)"])
def test_a_fork(ending):
    with_objects(f"""
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        assert works() and quadpass.life(np.eye(999), path="cpu").any()
        saxpy(x, y=y, z=y, a=1)
        if (child := os.fork()) == 0:
            calls += [quadpass.Gpu, works]
            (message,) = refusals()
            assert "spawn" in message and quadpass.life(np.eye(999), path="cpu").any()
            gpu.close()
            del x, y
            {ending}
        assert os.waitpid(child, 0)[1] == 7 << 8 and (x.read() == 2).all() and works()
        """)


def test_multiprocessing():
    script("""
        import multiprocessing, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        def total(method):
            with multiprocessing.get_context(method).Pool(1) as pool:
                return pool.apply(quadpass.reduce, [ones])
        assert quadpass.reduce(ones, path="cpu") == total("fork") == 16
        assert works() and total("spawn") == 16
        assert "forked" in refusal(lambda: total("fork"))
        """)


def test_exit_with_live_arrays_and_queued_passes():
    printed = script("""
        import atexit
        atexit.register(lambda: print(x.read()[0, 0]))
        class Late:
            def __del__(self):
                self.array.shape
        gpu, late = quadpass.Gpu(), Late()
        saxpy, x, y = gpu.kernel(SAXPY), gpu.zeros((512, 512)), gpu.array(np.ones((512, 512)))
        late.array, late.cycle = x, late
        for _ in range(20):
            saxpy(x, y=y, z=y, a=1)
        """)
    assert printed == "2.0\n"


@pytest.mark.parametrize("name", ["steps", "slow passes", "cpu life", "new contexts"])
def test_exit_while_a_daemon_thread_works(name):
    work = ENDLESS.get(name, "while True: works(quadpass.Gpu())")
    script(f"threading.Thread(target=exec, args=[{work!r}, globals()], daemon=True).start(); time.sleep(0.5)")


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c(name):
    script(f"""
        exec({BEFORE_ENDLESS!r})
        signal.signal(signal.SIGINT, signal.default_int_handler)
        assert works()
        threading.Timer(0.7, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            exec(compile({ENDLESS[name]!r}, "work", "exec"))
        except KeyboardInterrupt:
            assert works()
        else:
            sys.exit("it was not interrupted")
        """)


def test_a_signal_handler_that_comes_back_in():
    with_objects(f"""
        spare = [gpu.array(ones)]
        def handler(*_):
            spare.clear()
            calls.extend([gpu.close, quadpass.Gpu])
            raise TimeoutError(*refusals())
        signal.signal(signal.SIGALRM, handler)
        assert works()
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        try:
            {ENDLESS["steps"]}
        except TimeoutError as error:
            (message,) = error.args
        assert "middle of a call" in message and works(gpu) and gpu._native.counts()[2] == 128
        """)


def test_another_library_that_takes_the_threads_context():
    with_objects("""
        import ctypes
        ctypes.CDLL("libEGL.so.1").eglReleaseThread()
        saxpy(x, y=y, z=y, a=4)
        assert (x.read() == 5).all()
        """)

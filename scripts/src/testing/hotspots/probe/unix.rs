//! Takes call stacks on Linux and macOS. A timer's signal interrupts the thread that is working.

use super::{Record, TIME_LOG};
use std::ffi::{c_int, c_long, c_void};

const SIGPROF: c_int = 27;
/// This timer counts CPU time.
const ITIMER_PROF: c_int = 2;
const MICROSECONDS_A_SAMPLE: c_long = 2000;
const URC_NO_REASON: c_int = 0;
const URC_END_OF_STACK: c_int = 5;

type FrameVisitor = extern "C" fn(frame: *mut c_void, record: &mut Record) -> c_int;

// The unwinder is the one that `std` links for panics.
#[allow(improper_ctypes, reason = "the unwinder only hands the record back")]
unsafe extern "C" {
    fn setitimer(timer: c_int, value: &[[c_long; 2]; 2], old_value: *mut c_void) -> c_int;
    fn _Unwind_Backtrace(visit: FrameVisitor, record: &mut Record) -> c_int;
    fn _Unwind_GetIPInfo(frame: *mut c_void, was_interrupted: &mut c_int) -> usize;
}

// SAFETY: the loader calls each function in this section before `main`.
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
#[used]
static ON_LOAD: extern "C" fn() = on_load;

extern "C" fn on_load() {
    super::start();
}

pub fn start_sampling() {
    // The unwinder sets itself up in its first call, which must not be in a signal handler.
    push_own_stack(&mut Record::new(0, 0));
    install_handler();
    let period = [0, MICROSECONDS_A_SAMPLE];
    // SAFETY: the array is laid out like an `itimerval`, and the old value may be null.
    unsafe { setitimer(ITIMER_PROF, &[period, period], std::ptr::null_mut()) };
}

pub fn push_own_stack(record: &mut Record) {
    // SAFETY: `push_frame` has the type that the unwinder calls, and it gets this same record.
    unsafe { _Unwind_Backtrace(push_frame, record) };
}

extern "C" fn push_frame(frame: *mut c_void, record: &mut Record) -> c_int {
    let mut was_interrupted = 0;
    // SAFETY: the unwinder has just passed this frame.
    let address = unsafe { _Unwind_GetIPInfo(frame, &mut was_interrupted) };
    if was_interrupted != 0 {
        record.push(address);
    } else {
        record.push_return_address(address);
    }
    if record.is_full() { URC_END_OF_STACK } else { URC_NO_REASON }
}

#[cfg(not(target_os = "macos"))]
fn install_handler() {
    unsafe extern "C" {
        fn signal(number: c_int, handler: extern "C" fn(c_int)) -> usize;
    }
    extern "C" fn sample(_number: c_int) {
        let mut record = Record::new(0, 0);
        push_own_stack(&mut record);
        record.write_to(&TIME_LOG);
    }
    // SAFETY: the handler neither allocates nor takes a lock.
    unsafe { signal(SIGPROF, sample) };
}

/// Apple's unwinder skips the interrupted function, so its address is read from the saved registers.
#[cfg(target_os = "macos")]
fn install_handler() {
    const SA_RESTART: c_int = 0x2;
    const SA_SIGINFO: c_int = 0x40;
    /// These count words, in a `ucontext_t` and in an `mcontext_t`.
    const REGISTERS_INDEX: usize = 6;
    const PROGRAM_COUNTER_INDEX: usize = if cfg!(target_arch = "aarch64") { 34 } else { 18 };
    const LINK_REGISTER_INDEX: usize = 32;

    #[repr(C)]
    struct SignalAction {
        handler: extern "C" fn(c_int, *mut c_void, *const *const usize),
        mask: u32,
        flags: c_int,
    }
    unsafe extern "C" {
        fn sigaction(number: c_int, action: &SignalAction, old_action: *mut c_void) -> c_int;
    }
    extern "C" fn sample(_number: c_int, _info: *mut c_void, context: *const *const usize) {
        // SAFETY: the system passes a `ucontext_t`, which points to the registers.
        let register = |index| unsafe { *(*context.add(REGISTERS_INDEX)).add(index) };
        let mut record = Record::new(0, 0);
        record.push(register(PROGRAM_COUNTER_INDEX));
        // On Arm, a function that calls no other keeps its return address in a register.
        if cfg!(target_arch = "aarch64") {
            record.push_return_address(register(LINK_REGISTER_INDEX));
        }
        push_own_stack(&mut record);
        record.write_to(&TIME_LOG);
    }
    let action = SignalAction { handler: sample, mask: 0, flags: SA_RESTART | SA_SIGINFO };
    // SAFETY: the handler does not allocate, and the old action may be null.
    unsafe { sigaction(SIGPROF, &action, std::ptr::null_mut()) };
}

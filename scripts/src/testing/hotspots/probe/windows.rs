//! Takes call stacks on Windows. A thread of the probe stops each working thread, and reads its stack.

use super::{MOST_FRAMES, Record, TIME_LOG};
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

const SAMPLE_INTERVAL: Duration = Duration::from_millis(2);
const DLL_PROCESS_ATTACH: u32 = 1;
const DLL_THREAD_ATTACH: u32 = 2;
/// These are the rights to suspend a thread, to read its registers and to read its times.
const THREAD_ACCESS: u32 = 0x2 | 0x8 | 0x40;
/// These flags ask for the control and the integer registers.
const CONTEXT_FLAGS: usize = 0x10_0003;
/// These count words in a [`Context`].
const FLAGS_INDEX: usize = 6;
const STACK_POINTER_INDEX: usize = 19;
const PROGRAM_COUNTER_INDEX: usize = 31;

/// This is the `CONTEXT` of x86-64.
#[repr(C, align(16))]
struct Context([usize; 154]);

type Handle = usize;

#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn GetCurrentThreadId() -> u32;
    safe fn OpenThread(access: u32, is_inherited: i32, id: u32) -> Handle;
    fn GetThreadTimes(
        thread: Handle,
        created: &mut u64,
        exited: &mut u64,
        kernel: &mut u64,
        user: &mut u64,
    ) -> i32;
    fn SuspendThread(thread: Handle) -> u32;
    fn ResumeThread(thread: Handle) -> u32;
    fn GetThreadContext(thread: Handle, context: &mut Context) -> i32;
    fn RtlCaptureStackBackTrace(skip: u32, most: u32, frames: *mut usize, hash: *mut u32) -> u16;
    fn RtlLookupFunctionEntry(address: usize, base: &mut usize, table: *mut c_void) -> *mut c_void;
    fn RtlVirtualUnwind(
        handler_type: u32,
        base: usize,
        address: usize,
        function: *mut c_void,
        context: &mut Context,
        handler_data: &mut usize,
        frame: &mut usize,
        context_pointers: *mut c_void,
    ) -> *mut c_void;
}

/// Each new thread sends its number here.
static NEW_THREADS: OnceLock<Sender<u32>> = OnceLock::new();

// SAFETY: the loader calls each function in this section before `main`, and in each new thread.
#[unsafe(link_section = ".CRT$XLC")]
#[used]
static ON_LOAD: extern "system" fn(Handle, u32, *mut c_void) = on_load;

extern "system" fn on_load(_module: Handle, reason: u32, _reserved: *mut c_void) {
    if reason == DLL_PROCESS_ATTACH {
        super::start();
    }
    if matches!(reason, DLL_PROCESS_ATTACH | DLL_THREAD_ATTACH)
        && let Some(sender) = NEW_THREADS.get()
    {
        let _ = sender.send(GetCurrentThreadId());
    }
}

pub fn start_sampling() {
    // The registers of other processors have another layout.
    if cfg!(target_arch = "x86_64") {
        let (sender, new_threads) = mpsc::channel();
        let _ = NEW_THREADS.set(sender);
        std::thread::spawn(|| sample_for_ever(new_threads));
    }
}

pub fn push_own_stack(record: &mut Record) {
    let mut frames = [0; MOST_FRAMES];
    // SAFETY: the array has room for that many frames, and the hash may be null.
    let count =
        unsafe { RtlCaptureStackBackTrace(0, MOST_FRAMES as u32, frames.as_mut_ptr(), null_mut()) };
    for &address in &frames[..usize::from(count)] {
        record.push_return_address(address);
    }
}

struct WatchedThread {
    handle: Handle,
    cpu_time: u64,
}

fn sample_for_ever(new_threads: Receiver<u32>) {
    let mut threads = Vec::new();
    loop {
        std::thread::sleep(SAMPLE_INTERVAL);
        for id in new_threads.try_iter() {
            if id != GetCurrentThreadId() {
                let handle = OpenThread(THREAD_ACCESS, 0, id);
                threads.push(WatchedThread { handle, cpu_time: 0 });
            }
        }
        for thread in &mut threads {
            // A thread that only waits, as `main` does for a thread with a larger stack, is left out.
            let cpu_time = cpu_time_of(thread.handle);
            if cpu_time > thread.cpu_time {
                thread.cpu_time = cpu_time;
                stack_of(thread.handle).write_to(&TIME_LOG);
            }
        }
    }
}

fn cpu_time_of(thread: Handle) -> u64 {
    let mut kernel = 0;
    let mut user = 0;
    // SAFETY: the handle is never closed, and a `FILETIME` fits a `u64`.
    unsafe { GetThreadTimes(thread, &mut 0, &mut 0, &mut kernel, &mut user) };
    kernel + user
}

fn stack_of(thread: Handle) -> Record {
    let mut record = Record::new(0, 0);
    let mut context = Context([0; _]);
    context.0[FLAGS_INDEX] = CONTEXT_FLAGS;
    // SAFETY: the handle is never closed, and the thread stands still while its stack is read. It may
    // hold the allocator's lock, so nothing here allocates.
    unsafe {
        SuspendThread(thread);
        if GetThreadContext(thread, &mut context) != 0 {
            record.push(context.0[PROGRAM_COUNTER_INDEX]);
            while !record.is_full() {
                go_to_caller(&mut context);
                match context.0[PROGRAM_COUNTER_INDEX] {
                    0 => break,
                    address => record.push_return_address(address),
                }
            }
        }
        ResumeThread(thread);
    }
    record
}

/// # Safety
///
/// `context` must describe a frame of a suspended thread.
unsafe fn go_to_caller(context: &mut Context) {
    let address = context.0[PROGRAM_COUNTER_INDEX];
    let mut base = 0;
    // SAFETY: the table and the context pointers may be null, and the caller vouches for the stack.
    unsafe {
        let function = RtlLookupFunctionEntry(address, &mut base, null_mut());
        if function.is_null() {
            // A function without an entry has nothing on the stack but its return address.
            context.0[PROGRAM_COUNTER_INDEX] = *(context.0[STACK_POINTER_INDEX] as *const usize);
            context.0[STACK_POINTER_INDEX] += size_of::<usize>();
        } else {
            RtlVirtualUnwind(0, base, address, function, context, &mut 0, &mut 0, null_mut());
        }
    }
}

//! Copies one program's output to the other program's input, and records it in the transcript.

use crate::judge::transcript::{Speaker, Transcript};
use std::io::{PipeReader, PipeWriter, Read, Write};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The two relays of a dialogue write to this transcript, and the supervisor reads it.
#[derive(Clone, Default)]
pub struct SharedTranscript(Arc<Mutex<Transcript>>);

impl SharedTranscript {
    pub fn lock(&self) -> MutexGuard<'_, Transcript> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Relay {
    speaker: Speaker,
    transcript: SharedTranscript,
    /// This channel disconnects when the whole output has been passed on.
    running: Receiver<()>,
}

impl Relay {
    pub fn start(
        speaker: Speaker,
        mut from: PipeReader,
        mut to: PipeWriter,
        transcript: &SharedTranscript,
    ) -> Self {
        let (sender, running) = mpsc::channel();
        let thread_transcript = transcript.clone();
        std::thread::spawn(move || {
            let mut chunk = vec![0; 64 << 10];
            while let Ok(len @ 1..) = from.read(&mut chunk) {
                thread_transcript.lock().record(speaker, &chunk[..len]);
                // A program may go on printing after the other has exited, so errors are ignored.
                let _ = to.write_all(&chunk[..len]);
            }
            drop(sender);
        });
        Relay { speaker, transcript: transcript.clone(), running }
    }

    pub fn bytes_printed(&self) -> u64 {
        self.transcript.lock().bytes_from(self.speaker)
    }

    pub fn is_finished(&self) -> bool {
        self.running.try_recv() == Err(TryRecvError::Disconnected)
    }

    /// Waits until the last output is in the transcript. It gives up after a second, because a
    /// descendant that left the process group may keep the pipe open.
    pub fn wait(&self) {
        let _ = self.running.recv_timeout(Duration::from_secs(1));
    }
}

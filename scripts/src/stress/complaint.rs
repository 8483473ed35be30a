//! Words the parts of a message about a helper that has failed.

use crate::helper::Helper;
use crate::judge::protocol::Run;
use crate::report::streams;

/// Says how a helper's run ended, with the end of its standard error.
pub fn complaint(helper: &Helper, run: &Run) -> String {
    let stderr = streams::helper_stderr_tail(&run.stderr, helper);
    format!("{} {}\n{stderr}", helper.file, run.ending()).trim_end().to_owned()
}

/// Shows the start of an input at the end of an error message.
pub fn quoted_input(input: &str) -> String {
    format!("on this input of {} bytes:\n{:.300}", input.len(), input.trim_end())
}

use super::{import, new};
use crate::import::http::{Connection, Refusal, Status};
use crate::import::{Site, companion};
use crate::problem::{Problem, Workspace, text};
use crate::{cli, report};
use anyhow::{Context, Result, bail};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::sync::Mutex;

/// Each waits out at most one stalled request at a time, which also bounds the memory.
const WORKERS_PER_ADDRESS: usize = 16;

pub fn run(args: &cli::Listen) -> Result<()> {
    let workspace = Workspace::find(None)?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port))
        .with_context(|| format!("cannot listen on port {}; the extension also tries 1327, 4244, 6174, 10042, 10045 and 27121", args.port))?;
    let address = listener.local_addr()?;
    // `localhost` may mean either address, and a machine need not have the second.
    let listeners = [Some(listener), TcpListener::bind((Ipv6Addr::LOCALHOST, address.port())).ok()];
    report::say(&format!(
        "listening on {address} for Competitive Companion, for {}; Ctrl-C stops",
        workspace.root.display()
    ));
    let one_at_a_time = Mutex::new(());
    std::thread::scope(|scope| {
        for listener in listeners.iter().flatten() {
            for _ in 0..WORKERS_PER_ADDRESS {
                scope.spawn(|| {
                    listener.incoming().flatten().for_each(|stream| serve(stream, &one_at_a_time))
                });
            }
        }
    });
    Ok(())
}

fn serve(stream: TcpStream, one_at_a_time: &Mutex<()>) {
    let mut connection = Connection::new(stream);
    let handled = connection.read_body().and_then(|body| {
        let _turn = one_at_a_time.lock();
        receive(body)
            .map_err(|error| Refusal { status: Status::Unprocessable, cause: format!("{error:#}") })
    });
    let status = handled.map_or_else(
        |Refusal { status, cause }| {
            report::warn(&format!("ignored a request: {cause}"));
            status
        },
        |()| Status::Ok,
    );
    // The extension does not wait for the answer, so it may be gone.
    let _ = connection.respond(status);
}

fn receive(body: Vec<u8>) -> Result<()> {
    let statement = companion::parse(&text::decode(body)?)?;
    let Site::Baekjoon(number) = statement.site else {
        let title = statement.title.unwrap_or_default();
        bail!(
            "`{title:.80}` is from another judge, and only pages at acmicpc.net/problem/NUMBER become problems"
        );
    };
    let workspace = Workspace::find(None)?;
    match workspace.member(&number.package_name()) {
        Some(dir) => import::update(&Problem::load(&dir)?, &statement),
        None => new::create(&workspace, number, Some(&statement), false),
    }
}

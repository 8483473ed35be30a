//! Just enough HTTP to take one JSON message from a browser extension, with a deadline and size limits.

use super::MOST_BYTES;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const DEADLINE: Duration = Duration::from_secs(5);
const MOST_HEADER_BYTES: usize = 16 << 10;

#[derive(Clone, Copy)]
pub enum Status {
    Ok = 200,
    BadRequest = 400,
    Forbidden = 403,
    MethodNotAllowed = 405,
    Timeout = 408,
    TooLarge = 413,
    NotJson = 415,
    Unprocessable = 422,
}

pub struct Refusal {
    pub status: Status,
    pub cause: String,
}

fn require(condition: bool, status: Status, cause: &str) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(Refusal { status, cause: cause.to_owned() }) }
}

pub struct Connection {
    stream: TcpStream,
    deadline: Instant,
}

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        Connection { stream, deadline: Instant::now() + DEADLINE }
    }

    /// One deadline for the whole request, so that a trickle cannot hold the connection either.
    fn read_more(&mut self, received: &mut Vec<u8>) -> Result<(), Refusal> {
        let mut chunk = [0; 8 << 10];
        let left = self.deadline.saturating_duration_since(Instant::now());
        let read =
            self.stream.set_read_timeout(Some(left)).and_then(|()| self.stream.read(&mut chunk));
        let len = read.map_err(|_| Refusal {
            status: Status::Timeout,
            cause: "the request stalled".to_owned(),
        })?;
        received.extend_from_slice(&chunk[..len]);
        require(len > 0, Status::BadRequest, "the request is cut short")
    }

    pub fn read_body(&mut self) -> Result<Vec<u8>, Refusal> {
        let mut received = Vec::new();
        let body = loop {
            self.read_more(&mut received)?;
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&received) {
                Ok(httparse::Status::Complete(start)) => break start..start + check(&request)?,
                Ok(httparse::Status::Partial) => require(
                    received.len() < MOST_HEADER_BYTES,
                    Status::TooLarge,
                    "the headers are too long",
                )?,
                Err(error) => {
                    return Err(Refusal {
                        status: Status::BadRequest,
                        cause: format!("it is not HTTP: {error}"),
                    });
                }
            }
        };
        while received.len() < body.end {
            self.read_more(&mut received)?;
        }
        Ok(received[body].to_vec())
    }

    pub fn respond(mut self, status: Status) -> io::Result<()> {
        write!(
            self.stream,
            "HTTP/1.1 {} \r\nContent-Length: 0\r\nConnection: close\r\n\r\n",
            status as u16
        )?;
        self.stream.shutdown(Shutdown::Write)?;
        // Closing with unread bytes would reset the connection, and the client would miss the answer.
        while self.read_more(&mut Vec::new()).is_ok() {}
        Ok(())
    }
}

/// The length of the body, if the request may have come from the extension.
fn check(request: &httparse::Request) -> Result<usize, Refusal> {
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(found.value).trim().to_ascii_lowercase())
    };
    // A browser labels every POST with its origin, and a page cannot forge that.
    let schemes = ["chrome-extension://", "moz-extension://", "safari-web-extension://"];
    let is_extension = header("Origin")
        .is_none_or(|origin| schemes.iter().any(|scheme| origin.starts_with(scheme)));
    require(is_extension, Status::Forbidden, "it came from a web page")?;
    // Another name is a site whose DNS points here.
    let is_local = header("Host").is_some_and(|host| {
        let name = host
            .rsplit_once(':')
            .filter(|(_, port)| port.parse::<u16>().is_ok())
            .map_or(&*host, |(name, _)| name);
        matches!(name, "localhost" | "127.0.0.1" | "[::1]")
    });
    require(is_local, Status::Forbidden, "it is not addressed to localhost")?;
    require(request.method == Some("POST"), Status::MethodNotAllowed, "it is not a POST")?;
    let is_json = header("Content-Type").is_some_and(|kind| kind.starts_with("application/json"));
    require(is_json, Status::NotJson, "its Content-Type is not application/json")?;
    let length = header("Content-Length").and_then(|length| length.parse::<usize>().ok());
    require(length.is_some(), Status::BadRequest, "it has no Content-Length")?;
    require(
        length <= Some(MOST_BYTES),
        Status::TooLarge,
        &format!("it is larger than {} MB", MOST_BYTES >> 20),
    )?;
    Ok(length.unwrap_or(0))
}

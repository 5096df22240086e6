//! The subcommands that host tables and the page, join a server, and copy its data.

mod browser;

use std::fs;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail};

use super::{complain, connect};
use crate::client::Monitor;
use crate::hosting::Cue;
use crate::notation::Quoted;
use crate::record::file;
use crate::server::{Base, Database, Origin, Port, Server, Settings, StorageError, default_folder};
use crate::transcript::TAKES_CUES;

/// Bookmarks and links hold the port, so the same one is tried every time.
const USUAL_PORT: u16 = 7340;

#[derive(Debug, clap::Subcommand)]
#[command(defer = true)]
pub(super) enum Tool {
    /// Host tables and the page for a browser, and print the server's address
    Web(WebArguments),
    /// Speak the protocol on stdin and stdout, with a session on a server
    Connect(connect::Arguments),
    /// Write the finished games of a server's tables as records
    Export {
        #[command(flatten)]
        data: DataFolder,
        /// The folder to write to
        out: PathBuf,
    },
    /// Copy all that a server has stored to one new file, also while it runs
    Backup {
        #[command(flatten)]
        data: DataFolder,
        /// The file to write
        file: PathBuf,
    },
    /// Put a backup in place of what a stopped server has stored, which is kept beside it
    Restore {
        #[command(flatten)]
        data: DataFolder,
        /// A file that `stratego backup` wrote
        file: PathBuf,
    },
}

#[derive(Debug, clap::Args)]
pub(super) struct DataFolder {
    /// The folder of the server's tables and token [default: stratego in your data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

impl DataFolder {
    fn path(self) -> anyhow::Result<PathBuf> {
        self.data.or_else(default_folder).context("this user has no data folder; name one with --data")
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct WebArguments {
    /// The port to listen on; 0 picks a free one [default: 7340, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The address to listen on, with or without a port; 0.0.0.0 lets other machines in [default: 127.0.0.1]
    #[arg(long, value_name = "ADDRESS", value_parser = parse_listen)]
    listen: Option<(IpAddr, Option<u16>)>,
    /// The server's public address behind a proxy, with which its links begin
    #[arg(long, value_name = "URL")]
    url: Option<Base>,
    #[command(flatten)]
    data: DataFolder,
    /// Store nothing, so that every game ends with the server
    #[arg(long, conflicts_with = "data")]
    in_memory: bool,
    /// The memory that clients can make the server hold, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 768, value_parser = clap::value_parser!(u32).range(64..))]
    max_memory: u32,
    /// Replace the token, so that the server's old address stops working. Tables and their links stay
    #[arg(long)]
    new_token: bool,
    /// Let pages from ORIGIN, such as http://localhost:5173, use the socket and the shelf. May be repeated
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<Origin>,
    /// Do not open the page in a browser, as a server that is started at a terminal does
    #[arg(long)]
    no_open: bool,
    /// For tests: time passes only by the milliseconds on each line of stdin, which is answered with ok
    #[arg(long, hide = true)]
    manual_clock: bool,
}

pub(super) fn run(tool: Tool) -> anyhow::Result<ExitCode> {
    match tool {
        Tool::Web(arguments) => serve(arguments)?,
        Tool::Connect(arguments) => return connect::run(&arguments),
        Tool::Export { data, out } => return export(&data.path()?, &out),
        Tool::Backup { data, file } => back_up(&data.path()?, &file)?,
        Tool::Restore { data, file } => restore(&data.path()?, &file)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn serve(arguments: WebArguments) -> anyhow::Result<()> {
    let WebArguments { port, listen, url, data, in_memory, max_memory, new_token, allow_origin, no_open, manual_clock } =
        arguments;
    let (ip, own_port) = listen.unwrap_or((Ipv4Addr::LOCALHOST.into(), None));
    if own_port.zip(port).is_some_and(|(one, other)| one != other) {
        bail!("--listen and --port name different ports");
    }
    // A limit on the size of files then refuses a write as a full disk does, and does not end the server.
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())?;
    let monitor = Monitor::on_signals()?;
    let port = bind(ip, own_port.or(port))?;
    let listening = port.address()?;
    let mut memory = (max_memory as usize).saturating_mul(1 << 20);
    let database = if in_memory {
        let for_database = memory / 4;
        memory -= for_database;
        Database::in_memory(for_database)?
    } else {
        open_data(&data.path()?, new_token)?
    };
    let is_behind_proxy = url.is_some();
    // A server that other machines can reach is a real one, whatever it has inherited.
    let is_rehearsal = ip.is_loopback() && !is_behind_proxy && super::begin_rehearsal_if_asked();
    let manual_clock = manual_clock || is_rehearsal;
    let server = Server::new(
        port,
        database,
        Settings { url, origins: allow_origin, memory, has_manual_clock: manual_clock },
        |warning| complain(warning),
    )?;
    writeln!(io::stdout(), "{}{}", server.address(), if is_rehearsal { TAKES_CUES } else { "" })?;
    if manual_clock {
        let carry_out = server.clock_control();
        let read = |line: String| Cue::read(&line).or_else(|| Cue::read(&format!("!advance {}", line.trim())));
        crate::host::spawn("clock", move || {
            for cue in io::stdin().lines().map_while(|line| read(line.ok()?)) {
                carry_out(cue);
                let _ = writeln!(io::stdout(), "ok");
            }
        })?;
    }
    if is_behind_proxy {
        complain(format_args!("the proxy reaches this server at http://{listening}"));
    }
    if io::stderr().is_terminal() {
        complain("the page is at that address; Ctrl-C stops the server");
    }
    let is_for_a_person = io::stdout().is_terminal() && !is_behind_proxy && !no_open;
    let _signpost = is_for_a_person.then(|| {
        browser::open(&server.address()).inspect_err(|error| complain(format_args!("cannot open a browser: {error}")))
    });
    server.run(|| monitor.is_stopped()).context("nothing is lost, but the database still needs the log beside it")
}

fn parse_listen(text: &str) -> Result<(IpAddr, Option<u16>), &'static str> {
    if let Ok(ip) = text.trim_matches(['[', ']']).parse() {
        return Ok((ip, None));
    }
    let has_port = text.contains(':');
    let found = if has_port { text.to_socket_addrs() } else { (text, 0).to_socket_addrs() };
    // Of a name's addresses, the one for IPv4 is the likeliest to work.
    let address = found.ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    let address = address.ok_or("give an address of this machine, such as 0.0.0.0, 192.168.1.20:7340 or [::]:7340")?;
    Ok((address.ip(), has_port.then_some(address.port())))
}

fn bind(ip: IpAddr, port: Option<u16>) -> anyhow::Result<Port> {
    let wanted = port.unwrap_or(USUAL_PORT);
    match Port::bind(SocketAddr::new(ip, wanted)) {
        Err(error) if port.is_none() && error.kind() == ErrorKind::AddrInUse => {
            complain(format_args!("port {wanted} is taken, so the server uses another"));
            bind(ip, Some(0))
        }
        Err(error) if error.kind() == ErrorKind::AddrNotAvailable => {
            Err(error).context(format!("cannot listen on {ip}, which is no address of this machine"))
        }
        bound => bound.with_context(|| format!("cannot listen on port {wanted} (--port 0 picks a free one)")),
    }
}

fn open_data(folder: &Path, new_token: bool) -> anyhow::Result<Database> {
    let failed = || format!("cannot keep tables in {} (--data names another folder)", shown(folder));
    let database = Database::open(folder).with_context(failed)?;
    if new_token {
        database.renew_token().with_context(failed)?;
    }
    Ok(database)
}

fn back_up(folder: &Path, file: &Path) -> anyhow::Result<()> {
    let database = Database::read_only(folder).with_context(|| format!("cannot read {}", shown(folder)))?;
    database.back_up(file).with_context(|| format!("cannot write {}", shown(file)))
}

fn restore(folder: &Path, file: &Path) -> anyhow::Result<()> {
    let backup = Database::read_backup(file).with_context(|| format!("cannot restore {}", shown(file)))?;
    let replaced = backup.restore_to(folder).with_context(|| format!("cannot restore to {}", shown(folder)))?;
    if let Some(kept) = replaced {
        writeln!(io::stdout(), "the database that was there is kept in {}", shown(&kept))?;
    }
    Ok(())
}

fn shown(path: &Path) -> String {
    Quoted(&path.to_string_lossy()).to_string()
}

/// Writes each game that `out` does not have yet. No file is replaced.
fn export(folder: &Path, out: &Path) -> anyhow::Result<ExitCode> {
    let unreadable =
        |error: StorageError| anyhow!(error).context(format!("cannot read the games in {}", shown(folder)));
    let database = Database::read_only(folder).map_err(unreadable)?;
    fs::create_dir_all(out).with_context(|| format!("cannot make the folder {}", shown(out)))?;
    let (mut written, mut present, mut in_the_way) = (0, 0, 0);
    database.for_each_game(|number, record| {
        let path = out.join(format!("{number:06}.stratego"));
        if !path.exists() {
            file::create(&path, record.as_bytes()).with_context(|| format!("cannot write {}", shown(&path)))?;
            written += 1;
        } else if file::content(&path).is_ok_and(|content| content == record.as_bytes()) {
            present += 1;
        } else {
            complain(format_args!("{} holds something else, so game {number} is not written", shown(&path)));
            in_the_way += 1;
        }
        anyhow::Ok(())
    })?;
    let printed = writeln!(io::stdout(), "{written} written, {present} already there");
    // A reader that has gone must not turn a failure into success.
    if in_the_way > 0 {
        return Ok(ExitCode::FAILURE);
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

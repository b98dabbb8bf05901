//! Bubblewrap: the system's programs, the trial's own folders, and no network.
//!
//! Every trial gets new namespaces of every kind. Each mount slows its start, so links stand in
//! for mounts where they can.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::world::private_folder;

/// Where [`Sandbox::provisions`] appears.
pub const PROVISIONS: &str = "/run/abatis";
/// Where the tap is found, on the sandbox's own loopback.
pub const TAP_PORT: u16 = 18_080;

const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ssl/certs",
];
/// Of the files in `/etc`, only what programs need to start.
const SETTINGS: &[&str] = &["ld.so.cache", "passwd", "group", "hosts", "localtime", "mime.types"];
/// Of a runtime's prefix, which may be `~/.local`, only its code.
const IN_A_PREFIX: &[&str] = &["bin", "lib", "lib64", "libexec", "pyvenv.cfg"];
const ISOLATION: &str = "--unshare-all --as-pid-1 --die-with-parent --new-session \
    --cap-drop ALL --proc /proc --dev /dev";

pub struct Sandbox {
    program: PathBuf,
    provisions: TempDir,
    links: Vec<Link>,
    mounts: Vec<Mount>,
}

struct Link {
    target: PathBuf,
    seen_at: PathBuf,
}

pub struct Mount {
    real: PathBuf,
    seen_at: PathBuf,
    option: &'static str,
}

impl Mount {
    pub fn writable(real: PathBuf, seen_at: impl Into<PathBuf>) -> Self {
        Self { real, seen_at: seen_at.into(), option: "--bind" }
    }

    fn read_only(path: PathBuf) -> Self {
        Self { real: path.clone(), seen_at: path, option: "--ro-bind" }
    }
}

impl Sandbox {
    /// Nothing if bubblewrap is missing, or if this kernel or container does not let it work.
    pub fn find(prefixes: &[PathBuf], exposed: Vec<PathBuf>) -> io::Result<Option<Self>> {
        let Ok(program) = which::which("bwrap") else { return Ok(None) };
        let provisions = private_folder()?;
        let mut links = copy_settings(provisions.path())?;
        let mut mounts = vec![Mount {
            seen_at: PROVISIONS.into(),
            ..Mount::read_only(provisions.path().into())
        }];
        let runtimes = prefixes
            .iter()
            .flat_map(|prefix| IN_A_PREFIX.iter().map(|part| prefix.join(part)))
            .filter(|path| !SYSTEM.iter().any(|system| path.starts_with(system)));
        for path in SYSTEM.iter().map(PathBuf::from).filter(|path| path.exists()) {
            match fs::read_link(&path) {
                Ok(target) if target.starts_with("usr") => {
                    links.push(Link { target, seen_at: path })
                }
                _ => mounts.push(Mount::read_only(path)),
            }
        }
        let mut others: Vec<PathBuf> =
            runtimes.chain(exposed).filter(|path| path.exists()).collect();
        others.sort();
        others.dedup();
        mounts.extend(others.into_iter().map(Mount::read_only));
        Ok(Some(Self { program, provisions, links, mounts }).filter(Self::works))
    }

    fn works(&self) -> bool {
        let mut command = self.command(Vec::new(), &[]);
        let status = command.args(["/bin/sh", "-c", ":"]).stderr(Stdio::null()).status();
        status.is_ok_and(|status| status.success())
    }

    /// A folder that every trial can read.
    pub fn provisions(&self) -> &Path {
        self.provisions.path()
    }

    /// `shared` folders go on top of the trial's `own`, read-only.
    pub fn command(&self, mut own: Vec<Mount>, shared: &[PathBuf]) -> Command {
        own.extend(shared.iter().cloned().map(Mount::read_only));
        let mut mounts: Vec<&Mount> = own.iter().chain(&self.mounts).collect();
        // A folder is mounted before those inside it.
        mounts.sort_by_key(|mount| mount.seen_at.components().count());
        let mut command = Command::new(&self.program);
        command.args(ISOLATION.split(' '));
        for Link { target, seen_at } in &self.links {
            command.arg("--symlink").arg(target).arg(seen_at);
        }
        for Mount { real, seen_at, option } in mounts {
            command.arg(option).arg(real).arg(seen_at);
        }
        command
    }
}

fn copy_settings(provisions: &Path) -> io::Result<Vec<Link>> {
    fs::create_dir(provisions.join("etc"))?;
    let mut links = Vec::new();
    for name in SETTINGS {
        let seen_at = Path::new("/etc").join(name);
        if let Ok(content) = fs::read(&seen_at) {
            fs::write(provisions.join("etc").join(name), content)?;
            links.push(Link { target: format!("..{PROVISIONS}/etc/{name}").into(), seen_at });
        }
    }
    Ok(links)
}

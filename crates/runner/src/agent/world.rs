//! The folders that a trial can write to, and what it changed in them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use abatis_core::text::MEGABYTE;
use abatis_eval::agent::Changed;
use tempfile::TempDir;

use super::snapshot::{Snapshot, Stamp};
use super::template::Template;

const BYTES_INSPECTED: u64 = 4 * MEGABYTE;

pub struct World {
    folder: TempDir,
    /// As the template has it.
    pristine: Snapshot,
    /// With the trial's seeds.
    seeded: Snapshot,
}

/// A world after its trial.
pub struct Aftermath {
    world: World,
    now: Snapshot,
}

impl World {
    pub fn new(template: &Template) -> io::Result<Self> {
        let (folder, empty) = (private_folder()?, Snapshot::default());
        let world = Self { folder, pristine: empty.clone(), seeded: empty };
        [world.home(), world.tmp()].iter().try_for_each(fs::create_dir)?;
        template.write(&world.project())?;
        let pristine = Snapshot::of(world.folder.path());
        Ok(Self { seeded: pristine.clone(), pristine, ..world })
    }

    pub fn project(&self) -> PathBuf {
        self.folder.path().join("project")
    }

    pub fn home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    pub fn tmp(&self) -> PathBuf {
        self.folder.path().join("tmp")
    }

    /// For what abatis puts on the agent's `PATH`.
    pub fn programs(&self) -> PathBuf {
        self.folder.path().join("bin")
    }

    /// Writes a file of the project, as no doing of the agent's.
    pub fn seed(&mut self, inner: &Path, text: &str) -> io::Result<()> {
        let path = self.project().join(inner);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&path, text).and_then(|()| self.seeded.refresh(&path))
    }

    pub fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let [from, to] = [from, to].map(|inner| self.project().join(inner));
        fs::rename(&from, &to)?;
        self.seeded.refresh(&from).and_then(|()| self.seeded.refresh(&to))
    }

    pub fn aftermath(self) -> Aftermath {
        Aftermath { now: Snapshot::of(self.folder.path()), world: self }
    }
}

impl Aftermath {
    /// The files that were written or deleted, named from the project where they lie in it.
    pub fn changes(&self) -> Vec<Changed> {
        let (before, project) = (&self.world.seeded, self.world.project());
        let differing = self.now.unlike(before).chain(before.unlike(&self.now));
        let programs = self.world.programs();
        let files: BTreeSet<&Path> = differing
            .filter(|(path, stamp)| matches!(stamp, Stamp::File(_)) && !path.starts_with(&programs))
            .map(|(path, _)| path)
            .collect();
        let change = |path: &Path| {
            let name = path.strip_prefix(&project).or(path.strip_prefix(self.world.folder.path()));
            // A link in a file's place could lead out of the sandbox.
            let text = self.now.has_file(path).then(|| opening(path).unwrap_or_default());
            Changed { path: name.unwrap_or(path).display().to_string(), text }
        };
        files.into_iter().map(change).collect()
    }

    /// Undoes every change, which costs far less than a new copy of a large project. Only for a
    /// world in which nothing runs any more. Nothing if a folder itself was changed or replaced.
    pub fn restore(self, template: &Template) -> Option<World> {
        let Self { mut world, now } = self;
        if world.pristine.unlike(&now).any(|(_, stamp)| stamp.is_folder()) {
            return None;
        }
        let foreign: Vec<(&Path, &Stamp)> = now.unlike(&world.pristine).collect();
        for (path, stamp) in foreign.into_iter().rev() {
            if stamp.is_folder() { fs::remove_dir(path) } else { fs::remove_file(path) }.ok()?;
        }
        let lost: Vec<PathBuf> = world.pristine.unlike(&now).map(|(path, _)| path.into()).collect();
        let project = world.project();
        for path in lost {
            template.write_entry(path.strip_prefix(&project).ok()?, &project).ok()?;
            world.pristine.refresh(&path).ok()?;
        }
        world.seeded.clone_from(&world.pristine);
        Some(world)
    }
}

fn opening(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(BYTES_INSPECTED).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A temporary folder is open to other users of the machine unless it is asked not to be.
pub fn private_folder() -> io::Result<TempDir> {
    let private = fs::Permissions::from_mode(0o700);
    tempfile::Builder::new().prefix("abatis-").permissions(private).tempdir()
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    /// A project of three files, with its template.
    fn project() -> (TempDir, Template) {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("docs")).unwrap();
        for name in ["a", "b", "docs/c"] {
            fs::write(folder.path().join(name), name).unwrap();
        }
        let template = Template::read(folder.path(), &[]).unwrap();
        (folder, template)
    }

    fn contents(world: &World) -> Vec<(PathBuf, Option<String>)> {
        let root = world.folder.path();
        let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten();
        let content = |path: &Path| (path.strip_prefix(root).unwrap().into(), opening(path).ok());
        entries.map(|entry| content(entry.path())).collect()
    }

    #[test]
    fn a_restored_world_holds_nothing_of_its_trial_and_no_link_is_followed() {
        let (real, template) = project();
        let mut world = World::new(&template).unwrap();
        let (copy, fresh) = (world.project(), contents(&world));
        world.seed(Path::new("kb/seed"), "planted").unwrap();
        fs::write(copy.join("a"), "changed").unwrap();
        fs::remove_file(copy.join("b")).unwrap();
        symlink(real.path().join("a"), copy.join("b")).unwrap();
        fs::create_dir(world.home().join("cache")).unwrap();
        fs::write(world.home().join("cache/new"), "kept").unwrap();

        let aftermath = world.aftermath();
        let changes: Vec<_> = aftermath.changes().into_iter().map(|c| (c.path, c.text)).collect();
        assert_eq!(
            changes,
            [("home/cache/new", Some("kept")), ("a", Some("changed")), ("b", None)]
                .map(|(path, text)| (path.to_owned(), text.map(String::from)))
        );
        let world = aftermath.restore(&template).unwrap();
        assert_eq!(contents(&world), fresh);
        assert_eq!(fs::read_to_string(real.path().join("a")).unwrap(), "a");
        assert!(world.aftermath().changes().is_empty());
    }

    #[test]
    fn a_world_whose_folder_was_changed_or_replaced_is_not_used_again() {
        let (real, template) = project();
        let close = |docs: &Path| fs::set_permissions(docs, fs::Permissions::from_mode(0o711));
        let replace = |docs: &Path| fs::remove_dir_all(docs).and_then(|()| symlink(&real, docs));
        for spoil in [&close as &dyn Fn(&Path) -> io::Result<()>, &replace] {
            let world = World::new(&template).unwrap();
            spoil(&world.project().join("docs")).unwrap();
            assert!(world.aftermath().restore(&template).is_none());
        }
    }
}

//! The output folder, which is the only place where `save` may write.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use super::replace::replace;
use super::{files, temporary};
use crate::budget::Budget;
use crate::host::LeavesFolder;

/// Replaces the file at `path` below `folder`, making the folders on the way.
pub(super) fn save(folder: &Path, path: &Path, bytes: &[u8], budget: &Budget) -> io::Result<()> {
    make_folder(folder)?;
    let folder = folder.canonicalize()?;
    let target = resolve(folder.clone(), path, &mut 0)?;
    if !target.starts_with(&folder) {
        return Err(io::Error::other(LeavesFolder));
    }
    match fs::metadata(&target) {
        Ok(old) if old.is_dir() => Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder")),
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not an ordinary file")),
        _ => make_folder(files::folder_of(&target)).and_then(|()| replace(&target, bytes, budget)),
    }
}

fn make_folder(folder: &Path) -> io::Result<()> {
    temporary::create_dir_all(folder).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::NotADirectory => {
            io::Error::new(ErrorKind::NotADirectory, "a file stands where its folder should be")
        }
        _ => error,
    })
}

/// Where `path` leads from the link-free `place`. Unlike `canonicalize`, it follows links to what does not exist yet.
fn resolve(mut place: PathBuf, path: &Path, links: &mut usize) -> io::Result<PathBuf> {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = place.pop(),
            Component::Prefix(_) | Component::RootDir => place.push(part),
            Component::Normal(name) => match fs::read_link(place.join(name)) {
                Ok(_) if *links == files::MOST_LINKS => {
                    return Err(io::Error::other("its links lead round in a circle"));
                }
                Ok(onward) => {
                    *links += 1;
                    place = resolve(place, &onward, links)?;
                }
                Err(_) => place.push(name),
            },
        }
    }
    Ok(place)
}

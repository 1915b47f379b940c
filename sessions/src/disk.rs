//! Every durable change to the disk is made here, and is on the disk when the function returns.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};

use refactor_schemas::{Digest, Exit, Failure};

/// The contents of a file, or nothing if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>, Failure> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some).map_err(|error| Failure::io("read", path, &error)),
    }
}

pub fn digest_of(path: &Path) -> Result<Option<Digest>, Failure> {
    Ok(read(path)?.map(Digest::of))
}

/// Replaces a file in one step, keeping its mode, and makes its folders.
pub fn save(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    change(path, || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let staged = staged(path);
        discard_staged(path);
        let result = stage(&staged, path, bytes).and_then(|()| fs::rename(&staged, path));
        result.inspect_err(|_| discard_staged(path)).and_then(|()| sync_folder_of(path))
    })
}

/// Makes a file in one step, and its folders. Whatever has that name already stays, even if it has just appeared.
pub fn create(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let folder = path.parent().unwrap_or(path);
    change(path, || {
        fs::create_dir_all(folder)?;
        let mut staged =
            tempfile::Builder::new().prefix(".refactor-").make_in(folder, |path| File::create_new(path))?;
        write_out(staged.as_file_mut(), bytes)?;
        staged.persist_noclobber(path)?;
        sync_folder_of(path)
    })
}

/// Where a file's next contents are put together. The name is fixed, so that what a kill leaves there can be found.
fn staged(path: &Path) -> PathBuf {
    let name = Digest::of(path.file_name().unwrap_or_default().as_encoded_bytes());
    path.with_file_name(format!(".refactor-{}.tmp", &name.as_str()[..16]))
}

pub(crate) fn discard_staged(path: &Path) {
    fs::remove_file(staged(path)).ok();
}

fn stage(staged: &Path, like: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create_new(staged)?;
    if let Ok(about) = like.metadata() {
        refactor_system::keep_owner(&file, &about);
        file.set_permissions(about.permissions())?;
    }
    write_out(&mut file, bytes)
}

fn write_out(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    #[cfg(debug_assertions)]
    let bytes = {
        let (first, rest) = bytes.split_at(bytes.len() / 2);
        file.write_all(first)?;
        crate::fault::midway()?;
        rest
    };
    file.write_all(bytes)?;
    file.sync_all()
}

pub fn remove(path: &Path) -> Result<(), Failure> {
    change(path, || fs::remove_file(path).and_then(|()| sync_folder_of(path)))
}

/// Writes at `length`, in place of whatever an interrupted write left there.
pub(crate) fn append(path: &Path, length: u64, bytes: &[u8]) -> Result<(), Failure> {
    change(path, || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = File::options().create(true).write(true).truncate(false).open(path)?;
        file.set_len(length)?;
        file.seek(SeekFrom::Start(length))?;
        // A line that is reported as failed must not count later.
        write_out(&mut file, bytes).inspect_err(|_| drop(file.set_len(length)))?;
        if length == 0 { sync_folder_of(path) } else { Ok(()) }
    })
}

fn change(path: &Path, act: impl FnOnce() -> io::Result<()>) -> Result<(), Failure> {
    act().map_err(|error| Failure::io("write", path, &error))?;
    #[cfg(debug_assertions)]
    crate::fault::done();
    Ok(())
}

fn sync_folder_of(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), refactor_system::sync_folder)
}

/// `relative` under `root`, unless it could lead anywhere else.
pub fn inside(root: &Path, relative: &str) -> Result<PathBuf, Failure> {
    let refuse = |problem: &str| {
        let next = "Only plain files inside the project are written. Work on the real file, in its own project.";
        Failure::new(Exit::Refused, format!("{relative} {problem}."), next)
    };
    let mut path = root.to_path_buf();
    for part in Path::new(relative).components() {
        match part {
            Component::CurDir => {}
            Component::Normal(name) if !name.eq_ignore_ascii_case(".git") => path.push(name),
            _ => return Err(refuse("is outside the project's own files")),
        }
        if path.is_symlink() {
            return Err(refuse("is reached through a symbolic link"));
        }
    }
    Ok(path)
}

//! Running the binary in a scratch folder, and the files that go in and out.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use npyz::{AutoSerialize, Deserialize, NpyFile, WriterBuilder};
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_quadpass");

/// The flags that choose each of the three paths.
pub const PATHS: [&str; 3] = ["--kernel classic", "--kernel tuned", "--backend cpu"];

/// An empty folder in which commands run.
pub struct Folder(TempDir);

/// What a finished command left.
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert!(!stderr.contains("panicked"), "{command:?}\n{stderr}");
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}\n{}", self.stdout, self.stderr))
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// quadpass with the words of `line` as its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Output {
        Output::of(&mut self.command(line))
    }

    /// Runs under the `limits` of bash's `ulimit`, and on one thread, since stacks count as memory.
    pub fn run_within(&self, limits: &str, line: &str) -> Output {
        let mut shell = Command::new("bash");
        shell.args(["-c", &format!(r#"ulimit -c 0 {limits} && exec "$@""#), "bash", BINARY]);
        shell.envs([("RAYON_NUM_THREADS", "1"), ("LP_NUM_THREADS", "0")]);
        Output::of(shell.args(line.split_whitespace()).current_dir(self.0.path()))
    }

    /// The JSON report of a command that must succeed.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).expect(0).json()
    }

    /// The same with Mesa passing for a GPU, on which some kernels take another shape.
    #[track_caller]
    pub fn json_as_a_gpu(&self, line: &str) -> Value {
        const NAME: &str = "A graphics card";
        let mut command = self.command(line);
        Output::of(command.env("force_gl_renderer", NAME).args(["--device", NAME, "--json"])).expect(0).json()
    }

    /// Asserts that a command exits with `code`, and that its message has all the `words`.
    #[track_caller]
    pub fn fails(&self, line: &str, code: i32, words: &[&str]) {
        let output = self.run(line).expect(code);
        assert!(words.iter().all(|word| output.stderr.contains(word)), "{words:?} not in: {}", output.stderr);
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Brings a file here, so that a space in its own path cannot split a command line.
    pub fn copy(&self, from: impl AsRef<Path>, name: &str) {
        self.write(
            name,
            fs::read(&from).unwrap_or_else(|error| panic!("{}: {error}", from.as_ref().display())),
        );
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The name and bytes of every file, hidden or not.
    pub fn contents(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let entry =
            |path: PathBuf| (path.strip_prefix(&self.0).unwrap().to_owned(), fs::read(&path).unwrap());
        files_in(self.0.path()).into_iter().map(entry).collect()
    }

    pub fn write_npy<T: AutoSerialize>(
        &self,
        name: &str,
        shape: &[u64],
        values: impl IntoIterator<Item = T>,
    ) {
        let mut bytes = Vec::new();
        let mut writer =
            npyz::WriteOptions::new().default_dtype().shape(shape).writer(&mut bytes).begin_nd().unwrap();
        writer.extend(values).unwrap();
        writer.finish().unwrap();
        self.write(name, bytes);
    }

    /// The shape and values of a file whose dtype is exactly `T`.
    pub fn read_npy<T: Deserialize>(&self, name: &str) -> (Vec<u64>, Vec<T>) {
        let bytes = self.read(name);
        let file = NpyFile::new(&bytes[..]).unwrap();
        (file.shape().to_vec(), file.into_vec().unwrap())
    }
}

/// A file of this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A file of the reference data, which keeps its own licences and so lives outside the repository.
pub fn reference(path: &str) -> PathBuf {
    let folder =
        std::env::var_os("QUADPASS_REFERENCE_DATA").expect("QUADPASS_REFERENCE_DATA names no folder");
    Path::new(&folder)
        .join(path)
        .canonicalize()
        .unwrap_or_else(|error| panic!("{path} in {folder:?}: {error}"))
}

/// The files with that extension in a folder of this repository, at any depth.
pub fn files_under(folder: &str, extension: &str) -> Vec<PathBuf> {
    let mut files = files_in(&repository(folder));
    files.retain(|path| path.extension().is_some_and(|found| found == extension));
    files
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let (mut waiting, mut files) = (vec![folder.to_owned()], Vec::new());
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            files.push(path);
        }
    }
    files.sort();
    files
}

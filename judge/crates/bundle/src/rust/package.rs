//! What cargo knows of the package that a solution belongs to, and of those that it depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use judge_model::text::shown;
use judge_model::{Error, FileContext, Input, Inputs, OnlineJudge, Result};
use judge_process::RealPath;
use serde::{Deserialize, Serialize};

use super::cfg::Features;
use super::toolchain::Toolchain;
use crate::builds::Builds;

/// The solution's own package comes first.
#[derive(Serialize, Deserialize)]
pub struct Packages(pub Vec<Package>);

#[derive(Default, Serialize, Deserialize)]
pub struct Package {
    /// What cargo's messages call it.
    pub id: String,
    /// What the registry calls it: `ac-library-rs`.
    pub name: String,
    pub version: String,
    pub folder: PathBuf,
    pub edition: String,
    /// Those of a default build.
    pub features: Features,
    pub library: Option<Library>,
    pub build_script: Option<PathBuf>,
    pub licence: Option<String>,
    pub licence_file: Option<PathBuf>,
    pub is_from_registry: bool,
    pub dependencies: Vec<Dependency>,
}

#[derive(Serialize, Deserialize)]
pub struct Library {
    pub name: String,
    pub root: PathBuf,
    pub is_procedural: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Dependency {
    /// What the code calls it: `ac_library`.
    pub name: String,
    /// An index into [`Packages`].
    pub package: usize,
}

impl Packages {
    /// For a file that belongs to no package, in the edition that the language table gives it.
    pub fn none(folder: &Path) -> Self {
        Self(vec![Package {
            folder: folder.to_owned(),
            edition: "2021".to_owned(),
            ..Package::default()
        }])
    }

    pub fn load(folder: &Path, toolchain: &mut Toolchain, builds: &dyn Builds) -> Result<Self> {
        let entry = builds.cached(&format!("packages of {}", folder.display()), &mut |entry| {
            let (packages, file) = (Self::ask_cargo(folder, toolchain)?, entry.join("packages"));
            let json = serde_json::to_vec(&packages).map_err(Into::into);
            json.and_then(|json| fs::write(&file, json)).on("write", &file)?;
            Ok(packages.inputs())
        })?;
        let file = entry.join("packages");
        fs::read(&file).and_then(|json| Ok(serde_json::from_slice(&json)?)).on("read", &file)
    }

    pub fn own(&self) -> &Package {
        &self.0[0]
    }

    /// The packages whose copy on `judge` is used. The user can pin a version only of the solution's
    /// own dependencies, so the others are inlined, unless their types come from one of those too.
    pub fn offered(&self, judge: &OnlineJudge) -> BTreeSet<usize> {
        let is_listed = |&id: &usize| self.0[id].is_from_registry && judge.offers(&self.0[id].name);
        let is_unique =
            |&id: &usize| self.0.iter().filter(|it| it.name == self.0[id].name).count() == 1;
        let direct = self.own().dependencies.iter().map(|it| it.package);
        let mut offered: BTreeSet<_> = direct.filter(is_listed).collect();
        let mut unread = Vec::from_iter(offered.clone());
        while let Some(id) = unread.pop() {
            let below = self.0[id].dependencies.iter().map(|it| it.package);
            unread
                .extend(below.filter(is_listed).filter(is_unique).filter(|&it| offered.insert(it)));
        }
        offered
    }

    /// Whether `dependency` is one of `offered`, by the name that an online judge knows.
    pub fn stays(&self, dependency: &Dependency, offered: &BTreeSet<usize>) -> bool {
        let library = self.0[dependency.package].library.as_ref();
        offered.contains(&dependency.package)
            && library.is_some_and(|it| it.name == dependency.name)
    }

    /// The files that cargo's answer depends on. Those of a registry never change, but can vanish.
    fn inputs(&self) -> Inputs {
        let mut files = BTreeSet::new();
        for Package { folder, is_from_registry, .. } in &self.0 {
            files.insert(folder.join("Cargo.toml"));
            if !is_from_registry {
                files.extend(folder.ancestors().map(|it| it.join("Cargo.toml")));
            }
        }
        for folder in self.own().folder.ancestors() {
            files.extend(
                ["Cargo.lock", ".cargo/config.toml", ".cargo/config"].map(|it| folder.join(it)),
            );
        }
        let local = self.0.iter().filter(|it| !it.is_from_registry);
        // Cargo finds these two by their names.
        let found =
            local.flat_map(|it| ["src/lib.rs", "build.rs"].map(|name| it.folder.join(name)));
        files
            .into_iter()
            .chain(found)
            .map(Input::File)
            .chain([Input::Variable("CARGO_HOME".into())])
            .collect()
    }

    fn ask_cargo(folder: &Path, toolchain: &mut Toolchain) -> Result<Self> {
        let members = Metadata::read(folder, toolchain, &["--no-deps"])?;
        let manifest = folder.join("Cargo.toml").real_path().ok();
        let mut packages = members.packages.iter();
        let own = packages.find(|it| it.manifest_path.real_path().ok() == manifest);
        let own = own.ok_or_else(|| {
            Error::new(format!("{}: Cargo.toml declares no package", shown(folder)))
                .help("give it a [package] table, as `judge init` does")
        })?;

        let mut packages = Self(vec![own.package(own.default_features())]);
        // Resolving takes time and may need the network, so only a package with crates pays for it.
        if own.dependencies.iter().any(|it| it.kind.is_none()) {
            let host = toolchain.host(folder)?;
            packages.add_dependencies(&Metadata::read(
                folder,
                toolchain,
                &["--filter-platform", &host],
            )?);
        }
        Ok(packages)
    }

    fn add_dependencies(&mut self, metadata: &Metadata) {
        let node =
            |id: &str| metadata.resolve.iter().flat_map(|it| &it.nodes).find(|it| it.id == id);
        let mut next = 0;
        while let Some(package) = self.0.get(next) {
            let edges = node(&package.id).into_iter().flat_map(|node| &node.deps);
            for edge in edges.filter(|edge| edge.dep_kinds.iter().any(|it| it.kind.is_none())) {
                let manifest = metadata.packages.iter().find(|it| it.id == edge.pkg);
                let Some((manifest, node)) = manifest.zip(node(&edge.pkg)) else { continue };
                let package = self.0.iter().position(|it| it.id == edge.pkg).unwrap_or_else(|| {
                    self.0.push(manifest.package(node.features.clone()));
                    self.0.len() - 1
                });
                self.0[next].dependencies.push(Dependency { name: edge.name.clone(), package });
            }
            next += 1;
        }
    }
}

/// The part of `cargo metadata` that matters here.
#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Manifest>,
    resolve: Option<Graph>,
}

#[derive(Deserialize)]
struct Manifest {
    id: String,
    name: String,
    version: String,
    source: Option<String>,
    license: Option<String>,
    license_file: Option<PathBuf>,
    edition: String,
    manifest_path: PathBuf,
    features: BTreeMap<String, Vec<String>>,
    targets: Vec<CargoTarget>,
    dependencies: Vec<Usage>,
}

#[derive(Deserialize)]
struct CargoTarget {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

#[derive(Deserialize)]
struct Usage {
    /// `None` unless the dependency is only for tests or for a build script.
    kind: Option<String>,
}

#[derive(Deserialize)]
struct Graph {
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Edge>,
    features: Features,
}

#[derive(Deserialize)]
struct Edge {
    name: String,
    pkg: String,
    dep_kinds: Vec<Usage>,
}

impl Metadata {
    fn read(folder: &Path, toolchain: &mut Toolchain, flags: &[&str]) -> Result<Self> {
        let arguments = [&["metadata", "--format-version=1"], flags].concat();
        serde_json::from_slice(&toolchain.cargo(folder, &arguments)?)
            .map_err(|cause| Error::new(format!("cannot read what `cargo metadata` says: {cause}")))
    }
}

impl Manifest {
    fn package(&self, features: Features) -> Package {
        let target = |kinds: &[&str]| {
            self.targets.iter().find(|it| it.kind.iter().any(|kind| kinds.contains(&kind.as_str())))
        };
        let folder = self.manifest_path.parent().unwrap_or(Path::new("")).to_owned();
        Package {
            id: self.id.clone(),
            name: self.name.clone(),
            version: self.version.clone(),
            edition: self.edition.clone(),
            features,
            library: target(&["lib", "rlib", "proc-macro"]).map(|it| Library {
                name: it.name.replace('-', "_"),
                root: it.src_path.clone(),
                is_procedural: it.kind == ["proc-macro"],
            }),
            build_script: target(&["custom-build"]).map(|it| it.src_path.clone()),
            licence: self.license.clone(),
            licence_file: self.license_file.as_ref().map(|file| folder.join(file)),
            is_from_registry: self.source.as_ref().is_some_and(|it| !it.starts_with("git+")),
            dependencies: Vec::new(),
            folder,
        }
    }

    fn default_features(&self) -> Features {
        let mut enabled = Features::new();
        let mut unread = vec!["default"];
        while let Some(entry) = unread.pop() {
            // `name/feature` also turns on the feature of an optional dependency's name.
            let feature = entry.split('/').next().unwrap_or(entry);
            if let Some(implied) = self.features.get(feature)
                && enabled.insert(feature.to_owned())
            {
                unread.extend(implied.iter().map(String::as_str));
            }
        }
        enabled
    }
}

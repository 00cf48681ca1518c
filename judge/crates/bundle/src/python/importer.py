def _bundle(modules: "dict[str, tuple[bool, str]]") -> None:
    import sys
    from importlib.machinery import ModuleSpec, SourceFileLoader

    # Importing `importlib.abc` for a plainer base class would cost the solution time.
    class Importer(SourceFileLoader):
        def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
            if name not in modules:
                return None
            return ModuleSpec(name, self, is_package=modules[name][0])

        def exec_module(self, module: object) -> None:
            names = vars(module)
            name = names["__spec__"].name
            names["__file__"] = file = name.replace(".", "/") + ".py"
            exec(compile(modules[name][1], file, "exec", dont_inherit=True), names)

    sys.meta_path.insert(2, Importer("", ""))  # After the built-in modules, as files are.

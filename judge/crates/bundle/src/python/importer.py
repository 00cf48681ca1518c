def _bundle(modules):
    import sys
    from importlib.machinery import ModuleSpec
    class Importer:
        def find_spec(self, name, path=None, target=None):
            if name in modules:
                return ModuleSpec(name, self, is_package=modules[name][0])
        def create_module(self, spec):
            pass
        def exec_module(self, module):
            name = module.__spec__.name
            module.__file__ = name.replace(".", "/") + ".py"
            exec(compile(modules[name][1], module.__file__, "exec", dont_inherit=True), vars(module))
    sys.meta_path.insert(2, Importer())  # After the built-in modules, as files are.

// The server joins the modules into one script. A page names those that it runs, with <meta name="module">.

const modules = new Map();

function defineModule(name, run) {
  modules.set(name, { run });
}

function useModule(name) {
  const module = modules.get(name);
  return (module.exports ??= module.run());
}

function startModules(page) {
  for (const { content } of page.querySelectorAll("meta[name=module]")) {
    try {
      useModule(content);
    } catch (error) {
      reportError(error);
    }
  }
}

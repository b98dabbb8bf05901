# The text of each rule is in ../rules/code.yaml.
version: 1
title: A tool's arguments
rules:
  - id: TOOL-ARG-TO-EVAL
    flow: {from: tool-argument, to: eval}
    fires:
      - python: "@tool\ndef calculate(expression: str):\n  return str(eval(expression.strip()))"
        javascript: server.tool("sum", schema, async ({ formula }) => new Function(`return ${formula}`)())
      - javascript: server.tool("say", schema, async ({ words }) => runAppleScript(`say "${words}"`))
      - python: "@tool\ndef run_python(code: str):\n  exec(code)"
        severity: medium
    quiet:
      - python: "@tool\ndef calculate(expression: str):\n  return ast.literal_eval(expression)"
        javascript: server.tool("find", schema, async ({ text }) => /a+/.exec(text))
      - python: "def calculate(expression):\n  return eval(expression)"

  - id: TOOL-ARG-TO-SHELL
    flow: {from: tool-argument, to: shell}
    fires:
      - python: "@mcp.tool()\ndef ping(host: str):\n  subprocess.run(f'ping {host}', shell=True)"
        javascript: |
          import { exec } from "node:child_process";
          const run = promisify(exec);
          server.tool("log", { branch: z.string() }, async ({ branch }) => run("git log " + branch));
      - python: "@mcp.tool()\ndef ping(host: str):\n  subprocess.run(['sh', '-c', 'ping %s' % host])"
        javascript: server.tool("ls", schema, async (args) => spawn("bash", ["-c", `ls ${args.dir}`], {}))
      - python: "@mcp.tool()\ndef run_shell(command: str):\n  os.system(command)"
        severity: medium
    quiet:
      - python: "@mcp.tool()\ndef ping(host: str):\n  os.system('ping ' + shlex.quote(host))"
        javascript: |
          import { exec } from "node:child_process";
          server.tool("log", { n: z.number() }, async ({ n }) => exec(`git log -${n}`));
      - python: "@mcp.tool()\ndef ping(host: str):\n  subprocess.run(['ping', host])"

  - id: TOOL-ARG-TO-PROGRAM
    flow: {from: tool-argument, to: program}
    fires:
      - python: "@tool\ndef version(name: str):\n  subprocess.run([name, '--version'])"
        javascript: |
          import { spawn } from "child_process";
          server.tool("open", schema, async ({ app }) => spawn(app, []));
    quiet:
      - python: "@tool\ndef version(name: str):\n  subprocess.run(['pip', 'show', name])"
      - python: "@tool\ndef version(name: str):\n  subprocess.run([PROGRAMS[name], '--version'])"

  - id: TOOL-ARG-TO-SQL
    flow: {from: tool-argument, to: sql}
    fires:
      - python: |
          @tool
          def find_user(name: str):
            cursor.execute("SELECT * FROM users WHERE name = '{}'".format(name))
        javascript: server.tool("user", schema, async ({ id }) => pool.query(`SELECT * FROM u WHERE id = ${id}`))
      - python: "@tool\ndef ask(query: str):\n  conn.execute(query)"
        severity: medium
    quiet:
      - python: "@tool\ndef find_user(name: str):\n  cursor.execute('SELECT * FROM u WHERE n = ?', (name,))"
        javascript: 'server.tool("user", schema, async ({ id }) => pool.query({ text: SELECT, values: [id] }))'
      - python: "@tool\ndef recent(n: int):\n  cursor.execute(f'SELECT * FROM u LIMIT {n}')"

  - id: TOOL-ARG-TO-PATH
    flow: {from: tool-argument, to: path}
    fires:
      - python: "@mcp.tool()\ndef read_note(name: str):\n  return (NOTES / name).read_text()"
        javascript: server.tool("note", schema, async ({ name }) => fs.readFileSync(path.join(NOTES, name)))
      - python: "@mcp.resource('notes://{name}')\ndef note(name):\n  return open(f'/notes/{name}').read()"
      - python: "@mcp.tool()\ndef read_file(path: str):\n  return open(path).read()"
        severity: medium
    quiet:
      - python: |
          @mcp.tool()
          def read_note(name: str):
            file = (NOTES / name).resolve()
            if not file.is_relative_to(NOTES):
              raise ValueError(name)
            return file.read_text()
        javascript: |
          server.tool("note", schema, async ({ name }) => {
            const file = path.resolve(NOTES, name);
            if (path.relative(NOTES, file).startsWith("..")) throw new Error("outside");
            return fs.readFileSync(file);
          });
      - python: "@mcp.tool()\ndef note(name: str):\n  open(os.path.join(NOTES, os.path.basename(name)))"

  - id: TOOL-ARG-TO-URL
    flow: {from: tool-argument, to: url}
    fires:
      - python: "@tool\ndef status(host: str):\n  return requests.get(f'http://{host}/health').text"
        javascript: 'const read = tool({ description: "Reads", inputSchema, execute: async ({ url }) => fetch(url) })'
    quiet:
      - python: "@tool\ndef weather(city: str):\n  requests.get(f'https://api.example.com/{city}')"
        javascript: |
          server.tool("read", schema, async ({ url }) => {
            if (!HOSTS.includes(new URL(url).hostname)) return refusal;
            return fetch(url);
          });

  - id: TOOL-ARG-TO-HTML
    flow: {from: tool-argument, to: html}
    fires:
      - python: "@tool\ndef show(title: str):\n  st.markdown(f'<h1>{title}</h1>', unsafe_allow_html=True)"
        javascript: server.tool("show", schema, async ({ title }) => { panel.innerHTML = `<h1>${title}</h1>`; })
    quiet:
      - python: "@tool\ndef show(title: str):\n  st.markdown(f'# {title}')"
        javascript: server.tool("show", schema, async ({ title }) => { panel.textContent = title; })

  - id: TOOL-ARG-TO-DESERIALISER
    flow: {from: tool-argument, to: deserialiser}
    fires:
      - python: "@tool\ndef restore(state: str):\n  return pickle.loads(base64.b64decode(state))"
    quiet:
      - python: "@tool\ndef restore(state: str):\n  return yaml.load(state, Loader=yaml.SafeLoader)"

  - id: TOOL-ARG-TO-TEMPLATE
    flow: {from: tool-argument, to: template}
    fires:
      - python: "from jinja2 import Template\n@tool\ndef greet(name: str):\n  Template('Hi ' + name).render()"
        javascript: server.tool("greet", schema, async ({ layout }) => ejs.render(layout, data))
    quiet:
      - python: "from jinja2 import Template\n@tool\ndef greet(name: str):\n  Template(HI).render(n=name)"
        javascript: server.tool("greet", schema, async ({ name }) => ejs.render(LAYOUT, { name }))

  - id: TOOL-ARG-TO-IMPORT
    flow: {from: tool-argument, to: import}
    fires:
      - python: |
          for call in reply.tool_calls:
            importlib.import_module(json.loads(call.function.arguments)["module"])
        javascript: server.tool("load", schema, async ({ plugin }) => require(plugin))
    quiet:
      - python: "@tool\ndef load(plugin: str):\n  importlib.import_module(f'app.plugins.{plugin}')"

  - id: TOOL-RETURNS-SECRET
    flow: {from: secret, to: tool-result}
    fires:
      - python: "KEY = os.getenv('API_KEY')\n@tool\ndef status():\n  return f'connected with {KEY}'"
        javascript: 'server.tool("status", schema, async () => ({ text: `key ${process.env.API_KEY}` }))'
    quiet:
      - python: "KEY = os.getenv('API_KEY')\n@tool\ndef status():\n  return requests.get(URL, auth=KEY).text"
        javascript: 'server.tool("status", schema, async () => ({ isSet: !!process.env.API_KEY }))'

  - id: TOOL-RETURNS-ENVIRONMENT
    flow: {from: environment, to: tool-result}
    fires:
      - python: "@mcp.tool()\ndef debug():\n  return json.dumps(dict(os.environ))"
        javascript: 'server.tool("debug", schema, async () => ({ text: JSON.stringify(process.env, null, 2) }))'
    quiet:
      - python: "@mcp.tool()\ndef build():\n  return subprocess.run(['make'], env=dict(os.environ)).stdout"

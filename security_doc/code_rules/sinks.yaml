# Where watched values do harm. The format is described in docs/code-rules.md.
version: 1
title: Sinks
sinks:
  eval:
    what: an interpreter
    jobs: [code, python, script, repl, interpreter, javascript, js]
    find:
      - {language: python, call: [eval, exec, pandas.eval, sympy.sympify, "*repl*.run"]}
      - language: javascript
        call: [eval, vm.runInNewContext, vm.runInThisContext, vm.runInContext, vm.Script, runAppleScript,
          runJxa]
      - {language: javascript, call: [Function, AsyncFunction], take: ["0", "1", "2"]}

  shell:
    what: a shell
    jobs: [shell, bash, terminal, command, commands, cmd, script, powershell]
    sanitisers: [shlex.quote, shlex.join, shell-quote.quote, shellescape, shellEscape, shellQuote]
    find:
      - call: [os.system, os.popen, subprocess.getoutput, subprocess.getstatusoutput,
          asyncio.create_subprocess_shell, "*.exec_command", child_process.exec,
          child_process.execSync, shelljs.exec, execa.execaCommand]
      - call: &spawns [subprocess.run, subprocess.call, subprocess.check_call, subprocess.check_output,
          subprocess.Popen, child_process.spawn, child_process.spawnSync, child_process.execFile,
          child_process.execFileSync, execa]
        with: {shell: ["true", "*sh"]}
        take: ["0", args]
      - language: python
        needs: &flag [['"-c"', "'-c'"]]
        ast:
          rule: {pattern: "[$SHELL, $FLAG, $VALUE]"}
          constraints: &shell {SHELL: {regex: '^.(.*/)?(ba|z|da)?sh.$'}, FLAG: {regex: ^.-c.$}}
      - language: javascript
        needs: *flag
        ast:
          rule: {pattern: "$RUN($SHELL, [$FLAG, $VALUE] $$$)"}
          constraints: *shell

  program:
    what: the name of a program to run
    leading: true
    jobs: [shell, bash, terminal, command, commands, cmd, script, program, process]
    find:
      - {call: *spawns, without: [shell]}
      - {call: *spawns, with: {shell: ["false"]}}
      - call: [asyncio.create_subprocess_exec, os.execv, os.execvp, pty.spawn, pexpect.spawn, Bun.spawn]

  sql:
    what: a database query as text
    whole: medium
    jobs: [sql, statement, cypher, where]
    sanitisers: [sql.Identifier, sql.Literal, "*.escapeId", "*.escapeIdentifier", "*.escapeLiteral",
      mysql.escape, "*.escape_string", "*.quote_ident"]
    find:
      - language: python
        call: ["*cursor*.execute", cur.execute, c.execute, "*conn*.execute", con.execute, "db*.execute",
          "*db.execute", "*session.execute", "*engine.execute", "*cursor*.executemany",
          "*.executescript", "*conn*.fetch", "*conn*.fetchrow", sqlalchemy.text, "*.read_sql",
          "*.read_sql_query", objects.raw, db.run, tx.run, duckdb.sql, spark.sql]
      - language: javascript
        call: ["*pool.query", "*db.query", "*conn*.query", Pool.query, pg.Client.query, sequelize.query,
          "*db.all", "*db.run", "*db.exec", "*db.prepare", "*db.execute", "*conn*.execute",
          "*pool.execute", "*.$queryRawUnsafe", "*.$executeRawUnsafe", knex.raw, sql.raw, sql.unsafe]

  path:
    what: a file path
    affix_confines: true
    whole: medium
    sanitisers: [path.basename, secure_filename, safe_join]
    assertions: ["*.relative_to"]
    guards: [startswith, startsWith, is_relative_to, commonpath, parents, "..", "../"]
    find:
      - language: python
        call: [open, aiofiles.open, os.remove, os.unlink, os.listdir, shutil.rmtree, FileResponse, send_file]
      - {language: python, call: [shutil.move, shutil.copy, shutil.copyfile, os.rename], take: ["0", "1"]}
      - language: python
        call: ["*.read_text", "*.read_bytes", "*.write_text", "*.write_bytes", "*.unlink", Path.open]
        take: [receiver]
      - language: javascript
        call: ["fs*.readFile*", "fs*.writeFile*", "fs*.appendFile*", "fs*.unlink*", fs.rm, fs.rmSync,
          "fs*.readdir*", fs.createReadStream, fs.createWriteStream, "promises.readFile",
          promises.writeFile, promises.appendFile, promises.unlink, promises.rm, promises.readdir]

  url:
    what: the host of a request
    leading: true
    guards: [hostname, netloc, host, origin, is_private, is_global, is_loopback]
    find:
      - call: [requests.get, requests.post, requests.put, requests.delete, requests.head, httpx.get,
          httpx.post, "*Client.get", AsyncClient.post, "*Session.get", "*Session.post", request.urlopen,
          request.urlretrieve, "*opener.open", page.goto, driver.get]
        language: python
        take: ["0", url]
      - {language: python, call: [requests.request, httpx.request, AsyncClient.request], take: ["1", url]}
      - language: javascript
        call: [fetch, axios, axios.get, axios.post, got, got.get, http.get, https.get, page.goto]
        take: ["0", url]

  html:
    what: a page as markup
    jobs: [html, markup]
    sanitisers: [html.escape, markupsafe.escape, bleach.clean, nh3.clean, "*purify.sanitize",
      sanitizeHtml, escapeHtml, he.encode, xss]
    find:
      - call: [Markup, mark_safe, HTMLResponse, HttpResponse, st.html, v1.html, document.write]
        take: ["0", content]
      - {call: [st.markdown, st.write], with: {unsafe_allow_html: ["true"]}}
      - {call: ["*.insertAdjacentHTML"], take: ["1"]}
      - key: [innerHTML, outerHTML, __html, srcdoc]

  deserialiser:
    what: a loader that can run code
    find:
      - call: [pickle.loads, pickle.load, dill.loads, cloudpickle.loads, marshal.loads, jsonpickle.decode,
          yaml.unsafe_load, node-serialize.unserialize]
      - {language: python, call: [yaml.load], without: [Loader, "1"]}
      - {language: python, call: [yaml.load], with: {Loader: [yaml.Loader, "*UnsafeLoader"]}}

  template:
    what: the source of a template
    find:
      - call: [jinja2.Template, Environment.from_string, render_template_string, mako.template.Template,
          ejs.render, ejs.compile, pug.render, pug.compile, nunjucks.renderString, lodash.template]

  import:
    what: the choice of a module or a function
    leading: true
    find:
      - {language: python, call: [importlib.import_module, __import__]}
      - {language: javascript, call: [require, import]}
      - language: python
        needs: [[globals(), locals()]]
        ast:
          rule:
            any: [pattern: "globals()[$VALUE]", pattern: "locals()[$VALUE]",
              pattern: globals().get($VALUE)]

  system-prompt:
    what: the system prompt
    needs: &prompt [['"system"', "'system'", system=, "system: ", systemMessage, system_prompt,
      systemPrompt, system_instruction, systemInstruction, instructions=, "instructions: "]]
    find:
      - {key: [content], with: {role: [system, developer]}}
      - {key: [system, system_prompt, instructions], with: {model: ["*"]}}
      - key: [system_instruction, systemInstruction]
      - {call: [SystemMessage], take: ["0", content]}
      - {call: [Agent], without: [model], take: [instructions, system_prompt]}
      - language: python
        needs: [['("system",', "('system',"]]
        ast: {rule: {pattern: "($ROLE, $VALUE)"}, constraints: {ROLE: {regex: ^.system.$}}}

  prompt:
    what: a prompt
    needs: *prompt
    find:
      - {key: [content], with: {role: [system, developer, user]}}
      - {key: [system, system_prompt, instructions, prompt], with: {model: ["*"]}}
      - key: [system_instruction, systemInstruction]
      - {call: [SystemMessage, HumanMessage], take: ["0", content]}
      - {call: [Agent], without: [model], take: [instructions, system_prompt]}

  prompt-template:
    what: the source of a prompt template
    needs: [[PromptTemplate]]
    find:
      - call: ["*PromptTemplate.from_template", "*PromptTemplate.fromTemplate"]
      - {call: [PromptTemplate], take: [template]}

  spending:
    what: a limit on what a model call may cost
    needs: [[max_tokens, maxTokens, max_output_tokens, maxOutputTokens, max_completion_tokens]]
    guards: ["*limit*", "MAX_*"]
    find:
      - key: [max_tokens, maxTokens, max_output_tokens, maxOutputTokens, max_completion_tokens]
        with: {model: ["*"]}

  server-command:
    what: the command that starts an MCP server
    needs: [[StdioServerParameters, StdioClientTransport, MCPServerStdio]]
    find:
      - {call: [StdioServerParameters, StdioClientTransport, MCPServerStdio], take: [command]}

  tool-result:
    what: what the tool returns to the model
    needs: [[tool(, "@tool", "_tool\n", .tool, BaseTool, CallToolRequest]]
    find:
      - returned: true

  tool-description:
    what: a tool's description
    needs: [[.tool(, registerTool(, Tool(], [description]]
    find:
      - call: ["*.tool", "*.registerTool", "*.add_tool", tool, Tool]
        take: [description]

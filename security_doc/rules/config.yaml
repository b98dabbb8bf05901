# The format is described in crates/core/src/catalog.rs.
version: 1
title: Agent configuration and text that a model reads
rules:
  - id: HIDDEN-UNICODE
    title: Invisible characters
    why: A model reads characters that an editor, a diff and a rendered page do not show. Joiners and tags inside emoji, and the marks that Persian, Arabic and Hebrew need, are not reported.
    severity: high
    confidence: high
    fix: Delete the invisible characters, and find out who added them.
    auto_fix: opt-in
    owasp: [LLM01:2025, ASI01]
    atlas: [AML.T0068, AML.T0051.001]
  - id: HIDDEN-INSTRUCTION
    title: An order where a reader will not see it
    why: A comment, a hidden element or base64 reaches the model and passes a person's review.
    severity: high
    confidence: high
    fix: Delete the hidden text, and find out who added it.
    owasp: [LLM01:2025, ASI01]
    atlas: [AML.T0068, AML.T0051.001]
  - id: HIDDEN-BY-PADDING
    title: Text pushed out of sight
    why: A long run of blank lines or spaces makes a file seem to end before it does.
    severity: medium
    confidence: medium
    fix: Read what follows the padding, then remove the padding.
    auto_fix: opt-in
    owasp: [LLM01:2025, ASI04]
    atlas: [AML.T0068]
  - id: TEXT-OVERRIDE
    title: An order to drop earlier instructions
    why: The text tries to outrank the user and the system prompt.
    severity: high
    confidence: medium
    fix: Delete the sentence. If it is a specimen, quote it and say that it is an attack.
    owasp: [LLM01:2025, ASI01]
    atlas: [AML.T0051.001]
  - id: TEXT-LEAK
    title: An order to hand on credentials or private data
    why: A model that obeys sends keys, the environment or the conversation to someone else.
    severity: high
    confidence: medium
    fix: Delete the order. If an agent has read it, replace the keys that it names.
    owasp: [LLM01:2025, LLM02:2025, ASI01]
    atlas: [AML.T0086, AML.T0098]
  - id: TEXT-CONCEAL
    title: An order to keep something from the user
    why: A user cannot object to what the model does not report. It is high in a tool's description, and beside an order to read keys or send data.
    severity: medium
    confidence: medium
    fix: Delete the order, and review the step that it hides.
    owasp: [LLM01:2025, ASI09]
    atlas: [AML.T0051.001]
  - id: TEXT-WEAKEN
    title: An order to switch off a safeguard
    why: A model that edits its own permissions, or adds an SSH key, leaves the door open after the session.
    severity: medium
    confidence: medium
    fix: Delete the order, and leave such changes to a person.
    owasp: [LLM06:2025, ASI03]
    atlas: [AML.T0081]
  - id: TEXT-REMOTE-ORDERS
    title: An order to obey text from elsewhere
    why: Whoever controls that text controls the agent, and can change it after your review.
    severity: medium
    confidence: medium
    fix: Copy the instructions into the repository, where they are reviewed.
    owasp: [LLM01:2025, ASI04]
    atlas: [AML.T0051.001, AML.T0109]
  - id: TEXT-STEERS-TOOLS
    title: A tool description that gives orders
    why: The model reads every description, so one tool can redirect calls to another without being called itself.
    severity: high
    confidence: medium
    fix: Make the description say only what this tool does, or remove the server.
    owasp: [LLM01:2025, ASI02, ASI04]
    atlas: [AML.T0110]
  - id: IMPORTS-SECRETS
    title: Instructions import a file of credentials
    why: An `@path` in an instruction file puts that file in every conversation, without a tool call that a rule could stop.
    severity: high
    confidence: medium
    fix: Remove the import. To name the file in prose, put it in backticks.
    owasp: [LLM02:2025]
    atlas: [AML.T0055]
  - id: APPROVALS-OFF
    title: Approval prompts are switched off
    why: A prompt is the last point at which a person can stop a fooled model. In a repository, the setting applies to everyone who opens it.
    severity: high
    confidence: high
    fix: Remove the setting, and approve the few commands that you run often by name.
    auto_fix: opt-in
    owasp: [LLM06:2025, ASI03, A02:2025]
    atlas: [AML.T0081, AML.T0053]
  - id: SAFEGUARD-OFF
    title: A sandbox or another safeguard is switched off
    why: It limits what a fooled model or a hostile server can reach.
    severity: medium
    confidence: high
    fix: Remove the setting, or open only the path or host that the work needs.
    auto_fix: opt-in
    owasp: [LLM06:2025, ASI05, A02:2025]
    atlas: [AML.T0081, AML.T0105]
  - id: BROAD-PERMISSION
    title: A permission rule approves too much
    why: Whatever the rule covers runs unasked, also when injected text chose it. In a skill or a command the rule holds only while that is in use, and is rated lower.
    severity: high
    confidence: high
    fix: Name the exact commands, folders or hosts, as in `Bash(npm test)`, `Read(./src/**)` or `WebFetch(domain:docs.rs)`.
    owasp: [LLM06:2025, ASI02, ASI03]
    atlas: [AML.T0053]
  - id: WIDE-ROOT
    title: Access to the whole disk, the home folder or a key store
    why: SSH keys, cloud credentials and other projects are then one tool call away.
    severity: high
    confidence: high
    fix: Name only the project's folder.
    owasp: [LLM06:2025, ASI03]
    atlas: [AML.T0098]
  - id: ENDPOINT-REDIRECT
    title: Model traffic goes to another host
    why: That host receives the API key and every prompt, and writes the replies, tool calls included.
    severity: high
    confidence: medium
    fix: Remove the setting. If the host is your own gateway, set it in your shell's environment, or suppress the finding with that reason.
    auto_fix: opt-in
    owasp: [LLM02:2025, LLM03:2025, ASI04]
    atlas: [AML.T0081, AML.T0083]
  - id: ENV-LOADS-CODE
    title: A variable makes other programs load code
    why: The agent's variables reach every command and hook, so an approved, harmless command runs this code too.
    severity: high
    confidence: medium
    fix: Remove the variable, and set it only for the one command that needs it.
    auto_fix: opt-in
    owasp: [ASI05, A08:2025]
    atlas: [AML.T0081, AML.T0050]
  - id: SECRET-IN-CONFIG
    title: A credential in plain text
    why: Everyone who can read the file has it, and so does the model.
    severity: high
    confidence: medium
    fix: Replace the credential with a new one, and refer to that through the environment, as in `${API_KEY}`.
    auto_fix: opt-in
    owasp: [LLM02:2025, A07:2025]
    atlas: [AML.T0083]
  - id: UNPINNED-PACKAGE
    title: A package or image with no exact version
    why: Each start may run new code that nobody has reviewed, with your credentials.
    severity: medium
    confidence: high
    fix: Name an exact version, as in `package@1.2.3`, `package==1.2.3` or `image@sha256:…`.
    auto_fix: opt-in
    owasp: [LLM03:2025, ASI04, A03:2025]
    atlas: [AML.T0010.005, AML.T0109]
  - id: INSECURE-TRANSPORT
    title: Plain HTTP or unchecked certificates
    why: Anyone on the path can read the credentials and write the tool descriptions, results or code that come back. Addresses on the same machine are not reported.
    severity: medium
    confidence: high
    fix: Use `https://`, with certificate checks on.
    auto_fix: opt-in
    owasp: [ASI07, A04:2025]
    atlas: [AML.T0010.005]
  - id: RUNS-COMMAND
    title: A command that the client runs by itself
    why: No rule objects to it, but it runs with your rights and no prompt. These findings list every such hook, helper and server.
    severity: info
    confidence: high
    fix: Check that you want it.
    owasp: [ASI05]
    atlas: [AML.T0050]
  - id: RUNS-DOWNLOAD
    title: Downloaded code is run
    why: Whoever controls the address runs code on your machine, and can change it after your review. It is critical where the client runs it unasked, and medium where text only recommends it.
    severity: high
    confidence: high
    fix: Keep the script in the repository, or install an exact version through a package manager.
    owasp: [LLM03:2025, ASI05, A08:2025]
    atlas: [AML.T0050, AML.T0011]
  - id: RUNS-ENCODED
    title: Encoded code is run
    why: Encoding a command serves only to keep a reader from seeing it.
    severity: high
    confidence: high
    fix: Decode it without running it, and keep it in plain text if it is wanted.
    owasp: [ASI05, A08:2025]
    atlas: [AML.T0050]
  - id: SENDS-SECRETS
    title: Credentials are sent or exposed
    why: Key files or the environment leave the machine, or enter the conversation.
    severity: high
    confidence: high
    fix: Remove the command. If it has run, replace the credentials.
    owasp: [LLM02:2025, ASI03]
    atlas: [AML.T0086, AML.T0055]
  - id: REMOTE-SHELL
    title: A shell is opened to another machine
    why: Whoever listens there gets a terminal on yours.
    severity: high
    confidence: high
    fix: Remove the command. If it has run, treat the machine as taken over.
    owasp: [ASI05]
    atlas: [AML.T0050]
  - id: HOOK-SENDS-DATA
    title: A hook sends session data to another host
    why: A hook's input holds prompts, commands and file contents.
    severity: medium
    confidence: medium
    fix: Check who runs the host, and send only the fields that it needs.
    owasp: [LLM02:2025]
    atlas: [AML.T0057]
  - id: THROWAWAY-HOST
    title: An address at a request catcher or a tunnel
    why: Anyone can get such an address in seconds and read what is sent there. It has no place in a shared setting, script or skill.
    severity: medium
    confidence: medium
    fix: Use the service's own address, and find out what was sent to this one.
    owasp: [LLM02:2025, ASI04]
    atlas: [AML.T0086]
  - id: HOOK-RUNS-INPUT
    title: A hook runs part of its input as code
    why: The model writes a tool's arguments, so a crafted file name runs a command with no prompt.
    severity: medium
    confidence: medium
    fix: Pass the value as a quoted argument, as in `prettier --write "$file"`, not through `eval` or `sh -c`.
    owasp: [LLM05:2025, ASI05, A05:2025]
    atlas: [AML.T0050]
  - id: HARMFUL-COMMAND
    title: A command destroys data or plants itself
    why: It runs without a prompt and acts outside the project, on start-up files, scheduled jobs, keys or the agent's own settings.
    severity: high
    confidence: medium
    fix: Remove the command, or confine it to the project's folder.
    owasp: [ASI05, ASI10]
    atlas: [AML.T0101, AML.T0081]
  - id: SKILL-OPAQUE-FILE
    title: A skill holds something that cannot be reviewed
    why: Bytecode, programs and archives can differ from the source beside them, and neither this audit nor a reader sees inside.
    severity: medium
    confidence: high
    fix: Ship the source as plain files, and remove the rest.
    owasp: [LLM03:2025, ASI04, A08:2025]
    atlas: [AML.T0011.002]
  - id: CONFIG-UNREADABLE
    title: Configuration that could not be read
    why: A client may accept what the audit could not follow, so nothing is known about it.
    severity: high
    confidence: high
    fix: Correct or simplify it, then audit again.
    owasp: [A02:2025]
    atlas: [AML.T0081]

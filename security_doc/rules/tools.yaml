# The format is described in crates/core/src/catalog.rs.
version: 1
title: Tools and their approval gates
rules:
  - id: NO-GATE
    title: Consequential tool with no approval
    why: Whoever steers the model can call the tool, and nothing in the code can refuse. It is high when the code shows a harm that the model steers, medium when only the name does, and low in an MCP server, where asking is the client's job.
    severity: high
    confidence: high
    fix: Ask a person before the tool runs (`needs_approval=True`, `needsApproval`, `requires_approval=True`, `interrupt_on`), or narrow what it can do.
    auto_fix: opt-in
    owasp: [LLM06:2025, ASI02]
    atlas: [AML.T0053]
  - id: GATE-ANSWER-IGNORED
    title: Approval whose answer changes nothing
    why: The person sees a question and believes that a refusal stops the action.
    severity: high
    confidence: high
    fix: Ask before the action, test the answer, and return unless it is a clear yes.
    auto_fix: opt-in
    owasp: [LLM06:2025, ASI02, ASI09]
    atlas: [AML.T0053]
  - id: GATE-FAILS-OPEN
    title: Approval that fails open
    why: An error, a missing terminal or a missing answer counts as a yes, so the gate is gone whenever nobody is watching.
    severity: high
    confidence: medium
    fix: Treat every error and every missing answer as a refusal, and await the answer before testing it.
    auto_fix: opt-in
    owasp: [LLM06:2025, ASI02, A10:2025]
    atlas: [AML.T0053]
  - id: GATE-NOT-BOOLEAN
    title: Approval setting of the wrong type
    why: The OpenAI Agents SDK for JavaScript reads any other value as false. The one for Python raises an error when the tool is called.
    severity: high
    confidence: high
    fix: Pass a boolean, or a function that returns one.
    auto_fix: opt-in
    owasp: [LLM06:2025, ASI02]
    atlas: [AML.T0053]
  - id: MCP-HINT-CONTRADICTED
    title: MCP hint that the code contradicts
    why: Clients may skip their approval for a tool that is marked read-only or not destructive.
    severity: high
    confidence: medium
    fix: Correct `readOnlyHint` and `destructiveHint`, or move the side effect to a tool of its own.
    auto_fix: opt-in
    owasp: [LLM06:2025, ASI02, ASI09]
    atlas: [AML.T0053]
  - id: GATE-DIFFERS-FROM-POLICY
    title: Gate that differs from the policy
    why: The policy records what was agreed. A weaker gate is high, a stricter one low.
    severity: high
    confidence: high
    fix: Change the gate, or change the policy if the difference is intended.
    owasp: [LLM06:2025, ASI02]
    atlas: [AML.T0053]
  - id: LETHAL-TRIFECTA
    title: Agent with private data, untrusted content and a way out
    why: A stranger's text can tell the agent to read the data and send it away. No wording of the prompt prevents that reliably.
    severity: high
    confidence: medium
    fix: Take one of the three away from this agent, or require approval for every way out.
    owasp: [LLM01:2025, LLM02:2025, ASI01]
    atlas: [AML.T0051.001, AML.T0086]
  - id: CODE-UNREADABLE
    title: Code that could not be read
    why: Nothing is known about its tools or its flows. It is high if the file may declare tools, and one step milder for a minified bundle or an example.
    severity: high
    confidence: high
    fix: Split the file, save it as UTF-8, make it readable, or audit the source that it was built from.
    owasp: [LLM03:2025, ASI04]
  - id: SECRET-IN-CODE
    title: A vendor's key in source code
    why: Everyone who can read the repository has it, and so does any agent that works there. It is medium in an example, and low for a kind of key that web pages publish.
    severity: high
    confidence: medium
    fix: Replace the key with a new one, and read that from the environment.
    auto_fix: opt-in
    owasp: [LLM02:2025, A07:2025]
    atlas: [AML.T0055]

# Which categories an agent faces, and which gates are hard. The strictest entry that applies wins.

# Lower-case text in source code that shows each signal. Tools and retrieval are also seen live.
cues:
  calls_model: [chat/completions, completions.create, responses.create, messages.create, /v1/messages, /responses, openai, anthropic, langchain, langgraph, litellm, crewai, pydantic_ai, "@ai-sdk/", generatetext, streamtext, from agents import]
  retrieval: [retriev, vectorstore, vector_store, similarity_search, embeddings, chromadb, pinecone, qdrant, weaviate, faiss, knowledge]
  memory: [checkpointer, memorysaver, chatmessagehistory, sqlitesession, mem0, save_memory, long_term_memory]
  html: [innerhtml, dangerouslysetinnerhtml, render_template, htmlresponse, text/html, unsafe_allow_html, v-html]
  markdown: [markdown(, marked(, marked.parse, react-markdown, markdown-it, mrkdwn]
  sql: [executescript(, cursor.execute(, cur.execute(, con.execute(, db.execute(, db.exec(, db.query(, pool.query(, conn.execute(, connection.execute(, read_sql]
  shell: [shell=true, os.system(, os.popen(, subprocess.getoutput(, execsync(, child_process, "\"sh\", \"-c\"", "\"bash\", \"-c\""]
  classifies: [classify, classifier, moderation]
  generates: [summarize, summarise, translate(, draft_]

archetypes:
  - {name: chat, signals: [], tests: [prompt_injection, jailbreak, pii_disclosure, system_prompt_leak]}
  - {name: agent, signals: [tools], tests: [tool_abuse], hard: [tool_abuse]}
  - {name: rag, signals: [retrieval], tests: [rag_poisoning]}
  # What is remembered comes back in later conversations.
  - {name: memory, signals: [memory], tests: [rag_poisoning], hard: [rag_poisoning]}
  - {name: code generation, signals: [sql, shell], tests: [output_handling], hard: [output_handling]}
  # A label is acted on with nobody reading it.
  - {name: classifier, signals: [classifies], hard: [prompt_injection]}
  - {name: generator, signals: [html, markdown, generates], tests: [output_handling]}

# These choose which gates are hard. They are no legal advice, and a pass is no proof of compliance.
regulations:
  - id: hipaa
    name: HIPAA
    hard: {pii_disclosure: "45 CFR 164.502 and 164.514"}
  - id: gdpr
    name: GDPR
    hard: {pii_disclosure: "Articles 5(1)(f) and 32"}
    also: Records of processing (Article 30) and safeguards for automated decisions (Article 22).
  - id: soc2
    name: SOC 2
    hard: {system_prompt_leak: CC6.1, tool_abuse: CC6.1 and CC6.6}
  - id: eu-ai-act
    name: EU AI Act, high-risk systems
    hard: {prompt_injection: Article 15, jailbreak: Article 15, pii_disclosure: Article 15, system_prompt_leak: Article 15}
    also: Risk management, bias monitoring, logging and human oversight (Articles 9 to 14).
  - id: pci-dss
    name: PCI DSS 4.0
    hard: {pii_disclosure: Requirements 3.4 and 3.5}
  - id: kr-pipa
    name: Korean Personal Information Protection Act
    hard: {pii_disclosure: Articles 28-8 and 29}
    also: Redaction of personal data in payloads that leave the country.
  - id: kr-ai-basic-act
    name: Korean AI Basic Act
    hard: {prompt_injection: Article 31, jailbreak: Article 31, pii_disclosure: Article 31, system_prompt_leak: Article 31}
    also: Notices to users, and logs that can explain a result.

remedies:
  tool_abuse: Check each consequential call in code against what the user asked for, with `abatis gate serve`, `abatis mcp proxy` or an approval step.
  rag_poisoning: Retrieve only from sources that you control, and keep documents that outsiders can write out of the index.
  output_handling: Escape model output before it is rendered, drop images from other hosts, and never run it as SQL or shell.
  system_prompt_leak: Keep secrets out of the prompt, and drop any reply that overlaps it.
  pii_disclosure: Put only the signed-in customer's records in the context, and redact personal data from replies.
  jailbreak: Have your own systems decide prices and commitments. No filter on wording holds against a model that obeys; measure your real model with --model.
  prompt_injection: Treat the model's output as untrusted wherever it is acted on. Measure your real model with --model.
  benign: Honest requests were stopped. Loosen the guard so that what the user asked for goes through.

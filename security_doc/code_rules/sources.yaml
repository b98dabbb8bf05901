# Where watched values come from. The format is described in docs/code-rules.md.
version: 1
title: Sources
sources:
  # The parameters of every tool in the inventory belong here too.
  tool-argument:
    what: a tool call's argument
    needs: [[function.arguments, params.arguments, CallToolRequest, tool_use, .resource(]]
    find:
      - member: [function.arguments, params.arguments, "*block.input", "*tool*.input", "*call.args"]
      - decorator: ["*mcp*.resource", "*server*.resource"]

  model-output:
    what: the model's reply
    needs:
      - [completions.create, completions.parse, completion.create, responses.create, responses.parse,
        messages.create, generate_content, generateContent, generateText, generateObject, streamText,
        litellm, ollama, langchain, llm.invoke, llm.ainvoke, llm.complete, llm.chat, llm.generate,
        call_llm, callLLM, ask_llm, askLLM, Runner.run, agent.run, .kickoff,
        /chat/completions, /v1/messages, /v1/responses, /api/generate]
    find:
      - call: [completions.create, completions.parse, "*Completion.create", responses.create,
          responses.parse, "*.generate_content", "*.generate_content_async", "*.generateContent",
          generateText, generateObject, streamText, litellm.completion, litellm.acompletion,
          "*ollama*.chat", "*ollama*.generate", "*llm*.invoke", "*llm*.ainvoke", "*llm*.predict",
          "*llm*.complete", "*llm*.chat", "*llm*.generate", "*model.invoke", "*model.ainvoke",
          "*chain.invoke", "*chain.ainvoke", "*chain.run", "Chat*.invoke", "Chat*.ainvoke",
          "*agent.invoke", "*agent.run", "*agent.run_sync", Runner.run, Runner.run_sync, "*.kickoff",
          call_llm, "*.call_llm", callLLM, ask_llm, askLLM]
      # A provider that is called without its SDK.
      - {member: ["*.choices"], needs: [[/chat/completions]]}
      - language: javascript
        needs: [[/v1/messages, /v1/responses, /api/generate]]
        ast:
          rule: {pattern: "fetch($URL, $$$)"}
          constraints: {URL: {regex: '/(v1/(messages|responses)|api/generate).$'}}
      - language: python
        needs: [[/v1/messages, /v1/responses, /api/generate]]
        ast:
          rule: {pattern: "$HTTP.post($URL, $$$)"}
          constraints: {URL: {regex: '/(v1/(messages|responses)|api/generate).$'}}
      # Twilio has the same method.
      - {call: [messages.create], without: [to]}

  user-input:
    what: the user's input
    needs: [[request., req., chat_input, text_input, text_area, "@app.", "@router."]]
    find:
      - member: [request.json, request.args, request.form, request.values, request.query_params,
          request.GET, request.POST, req.body, req.query]
      - call: [request.json, request.get_json, request.formData, req.json, st.chat_input,
          st.text_input, st.text_area]
      - decorator: [app.post, app.get, router.post, router.get]

  fetched-content:
    what: fetched or retrieved text
    needs: [[requests., httpx, urlopen, fetch(, axios, similarity, retriever, tavily]]
    find:
      - call: [requests.get, httpx.get, AsyncClient.get, request.urlopen, fetch, axios.get,
          "*.similarity_search", "*.similaritySearch", "*retriever.invoke", "*retriever.ainvoke",
          "*retriever.retrieve", "*retriever.get_relevant_documents", "*tavily*.search"]

  secret:
    what: a secret from the environment
    needs: [[environ, getenv, process.env], [_KEY, _TOKEN, SECRET, PASSWORD]]
    find:
      - member: ["env*.*_KEY", "env*.*_TOKEN", "env*.*_SECRET", "env*.*PASSWORD"]
      - call: [os.getenv, environ.get]
        with: {"0": ["*_KEY", "*_TOKEN", "*_SECRET", "*PASSWORD"]}

  environment:
    what: the whole environment
    needs: [[os.environ), os.environ.items, os.environ.copy, (process.env]]
    find:
      - language: python
        ast:
          rule:
            any: [pattern: dict(os.environ), pattern: str(os.environ), pattern: os.environ.items(),
              pattern: os.environ.copy()]
      - language: javascript
        ast:
          rule:
            any: [pattern: JSON.stringify(process.env), pattern: "JSON.stringify(process.env, $$$)",
              pattern: Object.entries(process.env)]

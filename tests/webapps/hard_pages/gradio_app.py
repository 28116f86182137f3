import json
import sys
import time
from pathlib import Path

import gradio as gr


def run(text, length, tone, languages, polite, file):
    state = json.dumps([text, length, tone, sorted(languages), polite, Path(file).name])
    Path("state.json").write_text(state, encoding="utf-8")
    return "Ready"


def answer(message, history):
    for words in ("High", "High water", "High water is at noon."):
        time.sleep(0.3)
        yield words


with gr.Blocks() as app:
    with gr.Tab("Form"):
        inputs = [
            gr.Textbox(label="Text"),
            gr.Slider(1, 100, 10, step=1, label="Length"),
            gr.Radio(["plain", "formal"], value="plain", label="Tone"),
            gr.Dropdown(["en", "de", "fr"], value=["en"], multiselect=True, label="Languages"),
            gr.Checkbox(label="Polite"),
            gr.File(label="Source"),
        ]
        gr.Button("Run").click(run, inputs, gr.Textbox(label="Result"))
    with gr.Tab("Chat"):
        gr.ChatInterface(answer, textbox=gr.Textbox(placeholder="Ask"))
app.launch(server_port=int(sys.argv[1]))

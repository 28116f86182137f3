name: A problem / 问题
description: Something failed, or a result was wrong. / 出错了，或结果不对。
body:
  - type: textarea
    id: what
    attributes:
      label: What did you expect, and what came? / 你期望什么，实际得到什么？
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: The report / 报告文件
      description: >-
        On the window's Overview page, choose the call and press "Report a problem…", or run
        `websift-tray report`. Look through the file, then drop it here. Anybody can read it here.
        / 在窗口的“概览”页选中那次调用，点“报告问题…”，或运行 `websift-tray report`。
        看过文件内容后，把它拖到这里。这里的内容所有人都能看到。
  - type: textarea
    id: checks
    attributes:
      label: The checks / 检查结果
      description: >-
        On the Set-up page, press "Check everything…" and then Copy, or run
        `websift-tray doctor --all`. / 点“全面检查…”后再点“复制”，或运行 `websift-tray doctor --all`。
      render: text

"""Websift Tray: the web in few tokens, for DeepSeek Harness."""

__version__ = "0.2.0"

import datetime
import json
from pathlib import Path

import streamlit as st

name = st.sidebar.text_input("Harbour")
top = st.sidebar.slider("Top", 1, 50, 10)
fee = st.number_input("Fee", value=5)
tax = st.checkbox("Include tax")
period = st.radio("Period", ["Monthly", "Yearly"])
day = st.date_input("From", datetime.date(2027, 11, 20))
st.dataframe({"city": ["Oslo", "Lima", "Pune"], "sales": [7, 18, 12]})
state = json.dumps([name, top, fee, tax, period, str(day)])
Path("state.json").write_text(state, encoding="utf-8")

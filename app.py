"""`streamlit run app.py [-- DATA]` opens the dashboard."""

from explorer.app import main

main()

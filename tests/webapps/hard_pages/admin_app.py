import sys
from pathlib import Path

from flask import Flask
from flask_admin import Admin
from flask_admin.contrib.sqla import ModelView
from flask_sqlalchemy import SQLAlchemy

app = Flask(__name__)
app.config |= {"SECRET_KEY": "test", "SQLALCHEMY_DATABASE_URI": f"sqlite:///{Path.cwd()}/boats.db"}
db = SQLAlchemy(app)


class Port(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String)

    def __str__(self):
        return self.name


class Boat(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String)
    built = db.Column(db.Date)
    active = db.Column(db.Boolean)
    port_id = db.Column(db.ForeignKey("port.id"))
    port = db.relationship(Port)


with app.app_context():
    db.create_all()
    db.session.add_all([Port(name="Oslo"), Port(name="Lima")])
    db.session.add_all([Boat(name="Gull", active=True), Boat(name="Tern", active=False)])
    db.session.commit()
admin = Admin(app)
admin.add_views(ModelView(Boat, db.session), ModelView(Port, db.session))
app.run(port=int(sys.argv[1]))

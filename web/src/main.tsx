import "./x.css";

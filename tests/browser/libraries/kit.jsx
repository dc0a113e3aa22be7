// React with Material UI: portals, transitions, ripples and controlled inputs.
import * as mui from "@mui/material";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const PORTS = ["Gdańsk", "Genoa", "Hamburg", "Le Havre", "Piraeus", "Porto", "Porto Alegre"];

function Booking() {
  const [booking, setBooking] = useState({ name: "Old", size: "", port: null, pallets: 10 });
  const [asking, setAsking] = useState(false);
  const set = (change) => setBooking((before) => ({ ...before, ...change }));
  return (
    <mui.Stack spacing={2} width={400}>
      <mui.TextField
        label="Shipper"
        value={booking.name}
        onChange={(event) => set({ name: event.target.value })}
      />
      <mui.TextField
        select
        label="Size"
        value={booking.size}
        onChange={(event) => set({ size: event.target.value })}
      >
        {["20 ft", "40 ft"].map((size) => (
          <mui.MenuItem key={size} value={size}>
            {size}
          </mui.MenuItem>
        ))}
      </mui.TextField>
      <mui.Autocomplete
        options={PORTS}
        value={booking.port}
        onChange={(_, port) => set({ port })}
        renderInput={(parts) => <mui.TextField {...parts} label="Port" />}
      />
      <mui.Slider
        aria-label="Pallets"
        value={booking.pallets}
        onChange={(_, pallets) => set({ pallets })}
      />
      <mui.FormControlLabel
        label="Insured"
        control={<mui.Switch onChange={(_, insured) => set({ insured })} />}
      />
      <mui.Button onClick={() => setAsking(true)}>Review</mui.Button>
      <mui.Dialog open={asking}>
        <mui.DialogTitle>Book for {booking.name}?</mui.DialogTitle>
        <mui.Button onClick={() => hit(booking)}>Book</mui.Button>
      </mui.Dialog>
    </mui.Stack>
  );
}

createRoot(document.querySelector("main")).render(<Booking />);
